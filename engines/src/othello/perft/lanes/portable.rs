//! Four words in an array: the safe twin of the AVX2 vector.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::{LANES, Lanes, PACKED, Vectors};
use crate::cpu::Portable;

#[derive(Clone, Copy)]
pub(crate) struct Words([u64; LANES]);

impl Vectors for Portable {
    type Lanes = Words;

    #[inline(always)]
    fn load(self, words: [u64; LANES]) -> Words {
        Words(words)
    }
}

impl Words {
    #[inline(always)]
    fn each(self, operation: impl Fn(u64) -> u64) -> Self {
        Self(from_fn(|lane| operation(self.0[lane])))
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

macro_rules! operator {
    ($name:ident::$method:ident, $on_words:path) => {
        impl $name for Words {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $on_words)
            }
        }
    };
}
operator!(BitAnd::bitand, u64::bitand);
operator!(BitOr::bitor, u64::bitor);
operator!(BitXor::bitxor, u64::bitxor);
operator!(Add::add, u64::wrapping_add);
operator!(Sub::sub, u64::wrapping_sub);

impl Shl<u32> for Words {
    type Output = Self;

    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        self.each(|word| word << count)
    }
}

impl Shr<u32> for Words {
    type Output = Self;

    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        self.each(|word| word >> count)
    }
}

impl Lanes for Words {
    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        self.0
    }

    #[inline(always)]
    fn without(self, removed: Self) -> Self {
        self.zip(removed, |word, removed| word & !removed)
    }

    #[inline(always)]
    fn shift_by(self, counts: Self) -> Self {
        self.zip(counts, |word, count| word.unbounded_shl(count as u32))
    }

    #[inline(always)]
    fn upside_down(self) -> Self {
        self.each(u64::swap_bytes)
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        self.each(|word| word.count_ones().into())
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |word, other| u64::from(word == other).wrapping_neg())
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> usize {
        (0..LANES)
            .map(|lane| usize::from(self.0[lane] != 0) << lane)
            .sum()
    }

    #[inline(always)]
    fn pack(self, kept: usize) -> Self {
        Self(from_fn(|lane| self.0[PACKED[kept][lane] % LANES]))
    }
}

//! Four words in an array: the safe twin of the vector registers.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use searchbench_kit::cpu::Portable;

use super::{LANES, Lanes, MAX_WIDTH, PACKED, Quad, Vectors};

#[derive(Clone, Copy)]
pub struct Words([u64; LANES]);

impl Vectors for Portable {
    type Lanes = Words;
    const WIDTH: usize = LANES;

    #[inline(always)]
    fn narrow(self) -> impl Vectors {
        self
    }

    #[inline(always)]
    fn load_first(self, [a, b, c, d, ..]: [u64; MAX_WIDTH]) -> Words {
        Words([a, b, c, d])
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
    fn store(self, words: &mut [u64]) {
        words[..LANES].copy_from_slice(&self.words());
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
    fn zero_bytes(self) -> Self {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        // Any bit of a byte carries into its highest one.
        self.each(|word| (!(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS) >> 7) * 0xff)
    }

    #[inline(always)]
    fn excess_over(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        self.each(|index| table[index as usize % 16].into())
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> usize {
        (0..LANES)
            .map(|lane| usize::from(self.0[lane] != 0) << lane)
            .sum()
    }

    #[inline(always)]
    fn lowest_quarter(self, floor: u16) -> u16 {
        let quarters: [u16; 4 * LANES] = bytemuck::cast(self.0);
        // Those below the floor wrap round to the top.
        let above = quarters.iter().map(|quarter| quarter.wrapping_sub(floor));
        above.fold(u16::MAX, u16::min) + floor
    }
}

impl Quad for Words {
    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        self.0
    }

    #[inline(always)]
    fn pack(self, kept: usize) -> Self {
        Self(from_fn(|lane| self.0[PACKED[kept][lane] % LANES]))
    }
}

//! Four words in an AVX2 register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::cast;
use searchbench_kit::cpu::{Avx2, Avx512};

use super::{ALL_LANES, LANES, Lanes, MAX_WIDTH, PACKED, Quad, Vectors};
use crate::bitboard::Bits;
use crate::bitboard::avx2::four_flips;

/// Only an [`Avx2`] token makes one.
#[derive(Clone, Copy)]
pub struct Register(__m256i);

impl Vectors for Avx2 {
    type Lanes = Register;
    const WIDTH: usize = LANES;

    #[inline(always)]
    fn narrow(self) -> impl Vectors {
        self
    }

    #[inline(always)]
    fn load_first(self, [a, b, c, d, ..]: [u64; MAX_WIDTH]) -> Register {
        Register(cast([a, b, c, d]))
    }

    #[inline(always)]
    fn flips_on_one_board(self, bits: Bits, squares: u64) -> Option<Register> {
        // SAFETY: the token proves that the CPU has AVX2 and BMI1.
        Some(Register(unsafe { four_flips(bits, squares) }))
    }
}

/// The first generation cannot count the ones of eight lanes or pick their squares in one step. It
/// keeps to four, with twice the registers and with logic on three operands.
impl Vectors for Avx512 {
    type Lanes = Register;
    const WIDTH: usize = LANES;

    #[inline(always)]
    fn narrow(self) -> impl Vectors {
        self.avx2()
    }

    #[inline(always)]
    fn load_first(self, words: [u64; MAX_WIDTH]) -> Register {
        self.avx2().load_first(words)
    }

    #[inline(always)]
    fn flips_on_one_board(self, bits: Bits, squares: u64) -> Option<Register> {
        self.avx2().flips_on_one_board(bits, squares)
    }
}

/// Evaluates AVX2 intrinsics in a method of [`Register`].
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: the method's `self` was made from a token, which proves that the CPU has AVX2.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($name:ident::$method:ident, $intrinsic:ident) => {
        impl $name for Register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}
operator!(BitAnd::bitand, _mm256_and_si256);
operator!(BitOr::bitor, _mm256_or_si256);
operator!(BitXor::bitxor, _mm256_xor_si256);
operator!(Add::add, _mm256_add_epi64);
operator!(Sub::sub, _mm256_sub_epi64);

impl Shl<u32> for Register {
    type Output = Self;

    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Self(avx2!(_mm256_sll_epi64(
            self.0,
            _mm_cvtsi32_si128(count as i32)
        )))
    }
}

impl Shr<u32> for Register {
    type Output = Self;

    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Self(avx2!(_mm256_srl_epi64(
            self.0,
            _mm_cvtsi32_si128(count as i32)
        )))
    }
}

/// [`PACKED`] as the halves of words that the permutation moves.
static PACKED_HALVES: [[u64; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut index = 0;
    while index < LANES << LANES {
        let low = 2 * PACKED[index / LANES][index % LANES] as u64;
        table[index / LANES][index % LANES] = (low + 1) << 32 | low;
        index += 1;
    }
    table
};

impl Lanes for Register {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..LANES].copy_from_slice(&self.words());
    }

    #[inline(always)]
    fn without(self, removed: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(removed.0, self.0)))
    }

    #[inline(always)]
    fn shift_by(self, counts: Self) -> Self {
        Self(avx2!(_mm256_sllv_epi64(self.0, counts.0)))
    }

    #[inline(always)]
    fn upside_down(self) -> Self {
        const REVERSED: [u8; 16] = [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8];
        Self(avx2!(_mm256_shuffle_epi8(self.0, cast([REVERSED; 2]))))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // The compiler joins these into one instruction under AVX-512, and a table of nibbles otherwise.
        let ([a, b, c, d], ones) = (self.words(), |word: u64| u64::from(word.count_ones()));
        Self(cast([ones(a), ones(b), ones(c), ones(d)]))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi64(self.0, other.0)))
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi8(self.0, _mm256_setzero_si256())))
    }

    #[inline(always)]
    fn excess_over(self, other: Self) -> Self {
        Self(avx2!(_mm256_subs_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        // The other bytes of a lane are zero, and so get the first entry.
        Self(avx2!(_mm256_shuffle_epi8(cast([table; 2]), self.0)))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> usize {
        let zero = self.equals(Self(cast([0_u64; LANES])));
        avx2!(_mm256_movemask_pd(cast(zero.0))) as usize ^ ALL_LANES
    }

    #[inline(always)]
    fn lowest_quarter(self, floor: u16) -> u16 {
        // Those below the floor wrap round to the top.
        let [low, high] = cast(avx2!(_mm256_sub_epi16(
            self.0,
            _mm256_set1_epi16(floor as i16)
        )));
        avx2!(_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(
            low, high
        )))) as u16
            + floor
    }
}

impl Quad for Register {
    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn pack(self, kept: usize) -> Self {
        Self(avx2!(_mm256_permutevar8x32_epi32(
            self.0,
            cast(PACKED_HALVES[kept])
        )))
    }
}

//! Eight words in an AVX-512 register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::cast;
use searchbench_kit::cpu::Avx512Vbmi;

use super::{Lanes, MAX_WIDTH, Vectors};

/// Only an [`Avx512Vbmi`] token makes one.
#[derive(Clone, Copy)]
pub struct Register(__m512i);

impl Vectors for Avx512Vbmi {
    type Lanes = Register;
    const WIDTH: usize = MAX_WIDTH;

    #[inline(always)]
    fn narrow(self) -> impl Vectors {
        self.avx2()
    }

    #[inline(always)]
    fn load_first(self, words: [u64; MAX_WIDTH]) -> Register {
        Register(cast(words))
    }

    #[inline(always)]
    fn take_squares(self, squares: &mut u64) -> Register {
        let indices: [u8; 64] = std::array::from_fn(|index| index as u8);
        // A shift by 64 leaves a spare lane empty.
        let (all, spare) = (cast(indices), cast([64_u8; 64]));
        // SAFETY: the token proves that the CPU has BMI2 and these parts of AVX-512.
        let indices = unsafe {
            let packed = _mm512_mask_compress_epi8(spare, *squares, all);
            *squares = _pdep_u64(u64::MAX << MAX_WIDTH, *squares);
            _mm512_cvtepu8_epi64(_mm512_castsi512_si128(packed))
        };
        self.splat(1).shift_by(Register(indices))
    }
}

/// Evaluates AVX-512 intrinsics in a method of [`Register`].
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: the method's `self` was made from a token, which proves that the CPU has them.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($name:ident::$method:ident($operand:ty), |$left:ident, $right:ident| $result:expr) => {
        impl $name<$operand> for Register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: $operand) -> Self {
                let $left = self.0;
                Self(avx512!($result))
            }
        }
    };
}
operator!(BitAnd::bitand(Self), |a, b| _mm512_and_si512(a, b.0));
operator!(BitOr::bitor(Self), |a, b| _mm512_or_si512(a, b.0));
operator!(BitXor::bitxor(Self), |a, b| _mm512_xor_si512(a, b.0));
operator!(Add::add(Self), |a, b| _mm512_add_epi64(a, b.0));
operator!(Sub::sub(Self), |a, b| _mm512_sub_epi64(a, b.0));
operator!(Shl::shl(u32), |a, n| _mm512_sll_epi64(
    a,
    _mm_cvtsi32_si128(n as i32)
));
operator!(Shr::shr(u32), |a, n| _mm512_srl_epi64(
    a,
    _mm_cvtsi32_si128(n as i32)
));

impl Lanes for Register {
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..MAX_WIDTH].copy_from_slice(&cast::<_, [u64; MAX_WIDTH]>(self.0));
    }

    #[inline(always)]
    fn without(self, removed: Self) -> Self {
        Self(avx512!(_mm512_andnot_si512(removed.0, self.0)))
    }

    #[inline(always)]
    fn shift_by(self, counts: Self) -> Self {
        Self(avx512!(_mm512_sllv_epi64(self.0, counts.0)))
    }

    #[inline(always)]
    fn upside_down(self) -> Self {
        const REVERSED: [u8; 16] = [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8];
        Self(avx512!(_mm512_shuffle_epi8(self.0, cast([REVERSED; 4]))))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(avx512!(_mm512_popcnt_epi64(self.0)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(avx512!(_mm512_movm_epi64(_mm512_cmpeq_epi64_mask(
            self.0, other.0
        ))))
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        Self(avx512!(_mm512_movm_epi8(_mm512_testn_epi8_mask(
            self.0, self.0
        ))))
    }

    #[inline(always)]
    fn excess_over(self, other: Self) -> Self {
        Self(avx512!(_mm512_subs_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        Self(avx512!(_mm512_shuffle_epi8(cast([table; 4]), self.0)))
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> usize {
        avx512!(_mm512_test_epi64_mask(self.0, self.0)).into()
    }

    #[inline(always)]
    fn lowest_quarter(self, floor: u16) -> u16 {
        // Those below the floor wrap round to the top.
        let [low, high] = cast(avx512!(_mm512_sub_epi16(
            self.0,
            _mm512_set1_epi16(floor as i16)
        )));
        avx512!(_mm256_reduce_min_epu16(_mm256_min_epu16(low, high))) + floor
    }
}

//! What AVX-512 does better than AVX2: it counts leading zeros, masks for free, and has room for the
//! moves of both sides. In the rest, the compiler itself joins logical operations in threes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use searchbench_kit::cpu::{Avx512, Avx512Vbmi};

use super::avx2::{and, splat, union, without};
use super::rays::{FLIPPABLE, RAYS, STEPS};
use super::{Bits, Kernel, Row};

/// These kernels need only the first generation, so they serve both tokens.
macro_rules! kernel {
    ($token:ty) => {
        impl Kernel for $token {
            #[inline(always)]
            fn moves(self, bits: Bits) -> u64 {
                self.avx2().moves(bits)
            }

            #[inline(always)]
            fn both_moves(self, bits: Bits) -> [u64; 2] {
                // SAFETY: the token proves that the CPU has these parts of AVX-512.
                unsafe { both_moves(bits) }
            }

            #[inline(always)]
            fn flips(self, bits: Bits, square: u32) -> u64 {
                // SAFETY: the token proves that the CPU has these parts of AVX-512.
                unsafe { flips(bits, square) }
            }

            #[inline(always)]
            fn late_flips(self, bits: Bits, square: u32, others: &[u32]) -> u64 {
                self.avx2().late_flips(bits, square, others)
            }

            #[inline(always)]
            fn last_flips(self, player: u64, square: u32) -> (i32, i32) {
                self.avx2().last_flips(player, square)
            }

            #[inline(always)]
            fn sum<const P: usize, const M: usize>(self, plus: [&Row; P], minus: [&Row; M]) -> Row {
                self.avx2().sum(plus, minus)
            }
        }
    };
}
kernel!(Avx512);
kernel!(Avx512Vbmi);

/// The four lines of the player in the low half of a vector, and those of the opponent in the high.
#[target_feature(enable = "avx512f")]
#[inline]
fn both_moves(bits: Bits) -> [u64; 2] {
    let (player, opponent) = (
        _mm512_set1_epi64(bits.player as i64),
        _mm512_set1_epi64(bits.opponent as i64),
    );
    let start = _mm512_mask_blend_epi64(0xf0, player, opponent);
    let others = _mm512_mask_blend_epi64(0x0f, player, opponent);
    let run = _mm512_and_si512(others, cast([FLIPPABLE; 2]));
    let one: __m512i = cast([STEPS.map(u64::from); 2]);
    let two = _mm512_add_epi64(one, one);
    let grow = |reached, through, moved| _mm512_ternarylogic_epi64::<0xf8>(reached, through, moved);

    let mut up = _mm512_and_si512(run, _mm512_sllv_epi64(start, one));
    let mut down = _mm512_and_si512(run, _mm512_srlv_epi64(start, one));
    up = grow(up, run, _mm512_sllv_epi64(up, one));
    down = grow(down, run, _mm512_srlv_epi64(down, one));
    let pairs_up = _mm512_and_si512(run, _mm512_sllv_epi64(run, one));
    let pairs_down = _mm512_srlv_epi64(pairs_up, one);
    for _ in 0..2 {
        up = grow(up, pairs_up, _mm512_sllv_epi64(up, two));
        down = grow(down, pairs_down, _mm512_srlv_epi64(down, two));
    }
    let ends = _mm512_or_si512(_mm512_sllv_epi64(up, one), _mm512_srlv_epi64(down, one));
    let ends = _mm512_or_si512(ends, _mm512_permutex_epi64::<0b01_00_11_10>(ends));
    let ends: [u64; 8] = cast(_mm512_or_si512(
        ends,
        _mm512_permutex_epi64::<0b10_11_00_01>(ends),
    ));
    [ends[0] & !bits.occupied(), ends[4] & !bits.occupied()]
}

/// The discs before the nearest square of a ray that is not the opponent's flip if that square is
/// the player's.
#[target_feature(enable = "avx512vl,avx512cd")]
#[inline]
fn flips(bits: Bits, square: u32) -> u64 {
    let rays = &RAYS[square as usize % 64];
    let (player, opponent) = (splat(bits.player), splat(bits.opponent));

    let ray = cast(rays.rising);
    let stops = without(ray, opponent);
    let through_stop = and(
        ray,
        _mm256_xor_si256(stops, _mm256_add_epi64(stops, splat(u64::MAX))),
    );
    let is_closed = _mm256_test_epi64_mask(through_stop, player);
    let rising = _mm256_maskz_and_epi64(is_closed, through_stop, opponent);

    let ray = cast(rays.falling);
    let stops = without(ray, opponent);
    let run = without(
        ray,
        _mm256_srlv_epi64(splat(u64::MAX), _mm256_lzcnt_epi64(stops)),
    );
    // The nearest stop is the highest, so it is the player's if the player's are the greater number.
    let is_closed = _mm256_cmpgt_epu64_mask(and(ray, player), without(stops, player));
    union(_mm256_mask_or_epi64(rising, is_closed, rising, run))
}

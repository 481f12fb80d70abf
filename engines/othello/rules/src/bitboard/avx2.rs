//! Moves and flips with the four lines through a square in the four lanes of a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};
use searchbench_kit::cpu::Avx2;

use super::last_squares::{COUNTED_LINES, FLIPPED_LINES, IN_SIGHT};
use super::rays::{FLIPPABLE, RAYS, Rays, STEPS};
use super::{Bits, Kernel, Row};

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, bits: Bits) -> u64 {
        // SAFETY: the token proves that the CPU has AVX2.
        unsafe { moves(bits) }
    }

    #[inline(always)]
    fn flips(self, bits: Bits, square: u32) -> u64 {
        // SAFETY: the token proves that the CPU has AVX2.
        unsafe { union(flips_by_line(bits, &RAYS[square as usize % 64])) }
    }

    #[inline(always)]
    fn late_flips(self, bits: Bits, square: u32, others: &[u32]) -> u64 {
        let (square, mut player, mut flips) = (square as usize % 64, bits.player, 0);
        for &other in others {
            player &= IN_SIGHT[square][other as usize % 64];
        }
        for &(line, flipped) in &FLIPPED_LINES[square].0 {
            // SAFETY: the token proves that the CPU has BMI2, and a line has up to eight squares.
            flips |= unsafe { _pdep_u64(entry(flipped, line, player).into(), line) };
        }
        flips
    }

    #[inline(always)]
    fn last_flips(self, player: u64, square: u32) -> (i32, i32) {
        let mut both = 0;
        for &(line, counts) in &COUNTED_LINES[square as usize % 64].0 {
            // SAFETY: the token proves that the CPU has BMI2, and a line has up to eight squares.
            both += i32::from(unsafe { entry(counts, line, player) });
        }
        (both & 0xff, both >> 8)
    }

    #[inline(always)]
    fn sum<const P: usize, const M: usize>(self, plus: [&Row; P], minus: [&Row; M]) -> Row {
        let mut sum: [__m256i; 3] = cast([0_u16; Row::LANES]);
        // Left to itself, the compiler adds plain arrays in quarters of a vector.
        for (part, sum) in sum.iter_mut().enumerate() {
            let of = |row: &Row| cast_ref::<Row, [__m256i; 3]>(row)[part];
            for row in plus {
                // SAFETY: the token proves that the CPU has AVX2.
                *sum = unsafe { _mm256_add_epi16(*sum, of(row)) };
            }
            for row in minus {
                // SAFETY: the token proves that the CPU has AVX2.
                *sum = unsafe { _mm256_sub_epi16(*sum, of(row)) };
            }
        }
        cast(sum)
    }
}

/// The entry for those of the `discs` that lie on the `line`.
///
/// # Safety
/// The `line` must have at most eight squares.
#[target_feature(enable = "bmi2")]
#[inline]
unsafe fn entry<T: Copy>(table: &[T; 256], line: u64, discs: u64) -> T {
    // SAFETY: eight squares give at most eight bits.
    unsafe { *table.get_unchecked(_pext_u64(discs, line) as usize) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn moves(bits: Bits) -> u64 {
    let (one, two) = (steps(1), steps(2));
    let player = splat(bits.player);
    let run = and(splat(bits.opponent), cast(FLIPPABLE));

    let mut up = and(run, _mm256_sllv_epi64(player, one));
    let mut down = and(run, _mm256_srlv_epi64(player, one));
    up = or(up, and(run, _mm256_sllv_epi64(up, one)));
    down = or(down, and(run, _mm256_srlv_epi64(down, one)));
    let pairs_up = and(run, _mm256_sllv_epi64(run, one));
    let pairs_down = _mm256_srlv_epi64(pairs_up, one);
    for _ in 0..2 {
        up = or(up, and(pairs_up, _mm256_sllv_epi64(up, two)));
        down = or(down, and(pairs_down, _mm256_srlv_epi64(down, two)));
    }
    union(or(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one))) & !bits.occupied()
}

#[target_feature(enable = "avx2")]
#[inline]
fn flips_by_line(bits: Bits, rays: &Rays) -> __m256i {
    let (player, opponent) = (splat(bits.player), splat(bits.opponent));

    // Rising: a borrow runs up to the nearest square that is not the opponent's. The discs on the
    // way flip if that square is the player's.
    let ray = cast(rays.rising);
    let stops = without(ray, opponent);
    let through_stop = and(
        ray,
        _mm256_xor_si256(stops, _mm256_add_epi64(stops, splat(u64::MAX))),
    );
    let run = without(through_stop, player);
    let rising = without(run, _mm256_cmpeq_epi64(run, through_stop));

    // Falling: smear the player's discs down the ray. What is left flips unless it holds an empty
    // square, which would then be the higher number.
    let ray = cast(rays.falling);
    let own = and(ray, player);
    let mut shadow = own;
    for times in [1, 2, 4] {
        shadow = or(shadow, _mm256_srlv_epi64(shadow, steps(times)));
    }
    let empty = _mm256_xor_si256(without(ray, opponent), own);
    let falling = and(without(ray, shadow), _mm256_cmpgt_epi64(own, empty));

    or(rising, falling)
}

/// The flips of the lowest four `squares`. Each has a vector of its own, until a transposition joins
/// its lines in one lane. Fewer instructions then wait for each other than with a lane from the start.
#[target_feature(enable = "avx2,bmi1")]
#[inline]
pub(super) fn four_flips(bits: Bits, mut squares: u64) -> __m256i {
    let mut pairs = [_mm256_setzero_si256(); 2];
    for pair in &mut pairs {
        let first = flips_by_line(bits, &RAYS[squares.trailing_zeros() as usize]);
        squares = _blsr_u64(squares);
        let second = flips_by_line(bits, &RAYS[squares.trailing_zeros() as usize]);
        squares = _blsr_u64(squares);
        *pair = or(
            _mm256_unpacklo_epi64(first, second),
            _mm256_unpackhi_epi64(first, second),
        );
    }
    let [low, high] = pairs;
    or(
        _mm256_blend_epi32::<0xf0>(low, high),
        _mm256_permute2x128_si256::<0x21>(low, high),
    )
}

#[target_feature(enable = "avx2")]
#[inline]
fn steps(times: u32) -> __m256i {
    let [row, column, diagonal, antidiagonal] = STEPS;
    let lane = |step: u32| i64::from(step * times);
    _mm256_setr_epi64x(lane(row), lane(column), lane(diagonal), lane(antidiagonal))
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn splat(word: u64) -> __m256i {
    _mm256_set1_epi64x(word as i64)
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn and(a: __m256i, b: __m256i) -> __m256i {
    _mm256_and_si256(a, b)
}

#[target_feature(enable = "avx2")]
#[inline]
fn or(a: __m256i, b: __m256i) -> __m256i {
    _mm256_or_si256(a, b)
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn without(kept: __m256i, removed: __m256i) -> __m256i {
    _mm256_andnot_si256(removed, kept)
}

/// The OR of the four lanes.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn union(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(
        _mm256_castsi256_si128(lanes),
        _mm256_extracti128_si256::<1>(lanes),
    );
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

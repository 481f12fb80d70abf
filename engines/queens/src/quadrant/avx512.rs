//! The inner loops, on eight or sixteen boards at once. They need only the first generation of AVX-512.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use searchbench_kit::cpu::Avx512;

use super::block::{Blocks, CAPACITY};
use super::kernel::Kernel;
use super::key::Key;
use super::parts::Parts;
use super::planes::planes;

/// Truth tables for logic on three operands. By the first, `CHOOSE` takes the second or the third.
const CHOOSE: i32 = 0xca;
const MAJORITY: i32 = 0xe8;
const PARITY: i32 = 0x96;

// Keys that fit a narrow block are left to AVX2, since a wide one takes twice as long to fill.
impl Kernel for Avx512 {
    fn stack<K: Key>(self, parts: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>) {
        // SAFETY: `self` proves that the CPU has these parts of AVX-512, BMI2 and POPCNT.
        unsafe { stack(parts, groups, out) }
    }

    fn partition<K: Key, const BOTH: bool>(self, keys: &[K], bit: K, out: &mut [K]) -> usize {
        // SAFETY: `self` proves that the CPU has these parts of AVX-512, BMI2 and POPCNT.
        unsafe { partition::<K, BOTH>(keys, bit, out) }
    }

    fn fill<K: Key, const BITS: usize>(self, blocks: &mut Blocks<BITS>, keys: &[[K; CAPACITY]]) {
        match keys.try_into() {
            // SAFETY: `self` proves that the CPU has these parts of AVX-512.
            Ok(keys) => unsafe { fill(blocks, keys) },
            Err(_) => self.avx2().fill(blocks, keys),
        }
    }

    fn matches<K: Key, const BITS: usize, const FILLED: usize>(
        self,
        blocks: &Blocks<BITS>,
        queries: &[K],
    ) -> u64 {
        match FILLED {
            // SAFETY: `self` proves that the CPU has these parts of AVX-512, and BMI2.
            2 => unsafe { matches(blocks, queries) },
            _ => self.avx2().matches::<K, BITS, FILLED>(blocks, queries),
        }
    }
}

/// How many keys a vector holds.
const fn lanes<K>() -> usize {
    size_of::<__m512i>() / size_of::<K>()
}

/// A bit for each of the first `count` lanes.
#[target_feature(enable = "bmi2")]
#[inline]
fn first_lanes(count: usize) -> u16 {
    _bzhi_u32(u32::MAX, count as u32) as u16
}

#[target_feature(enable = "avx512dq,bmi2,popcnt")]
fn stack<K: Key>([many, few]: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>) {
    for group in groups {
        let (others, ones) = (many.group(group), few.group(group));
        let (seams, keys) = (&few.seams[ones.clone()], &few.keys[ones]);
        out.reserve(others.len() * keys.len() + lanes::<K>());
        let (start, mut len) = (out.as_mut_ptr(), out.len());
        for first in others.clone().step_by(lanes::<K>()) {
            let (other_seams, other_keys) = (load(&many.seams[first..]), load(&many.keys[first..]));
            let within = first_lanes((others.end - first).min(lanes::<K>()));
            for (&seam, &key) in seams.iter().zip(keys) {
                let fits = disjoint(within, other_seams, seam);
                let packed = pack::<K>(_mm512_or_si512(other_keys, splat(key)), fits);
                // SAFETY: only lanes within the group fit. So `len` grows by at most one for each
                // pair, and a vector more is reserved.
                unsafe { _mm512_storeu_si512(start.add(len).cast(), packed) };
                len += fits.count_ones() as usize;
            }
        }
        // SAFETY: everything below `len` was written, within the reserved space.
        unsafe { out.set_len(len) };
    }
}

#[target_feature(enable = "avx512dq,bmi2,popcnt")]
fn partition<K: Key, const BOTH: bool>(keys: &[K], bit: K, out: &mut [K]) -> usize {
    assert_eq!(keys.len(), out.len());
    let (mut front, mut back, words) = (0, keys.len(), size_of::<K>() / 4);
    let mut put = |start: usize, keys: __m512i, chosen: u16| {
        let stored = first_lanes(chosen.count_ones() as usize * words);
        let packed = pack::<K>(keys, chosen);
        // SAFETY: only the chosen keys are written, and the gap from `front` to `back` lies within
        // `out` and has room for all that are left.
        unsafe { _mm512_mask_storeu_epi32(out.as_mut_ptr().add(start).cast(), stored, packed) };
    };
    for keys in keys.chunks(lanes::<K>()) {
        let within = first_lanes(keys.len());
        // SAFETY: only the words of `keys` are read.
        let keys = unsafe {
            _mm512_maskz_loadu_epi32(first_lanes(keys.len() * words), keys.as_ptr().cast())
        };
        let lacking = disjoint(within, keys, bit);
        put(front, keys, lacking);
        front += lacking.count_ones() as usize;
        if BOTH {
            back -= (within ^ lacking).count_ones() as usize;
            put(back, keys, within ^ lacking);
        }
    }
    front
}

/// As many of the first `keys` as fill a vector.
#[inline(always)]
fn load<K: Key>(keys: &[K]) -> __m512i {
    pod_read_unaligned(cast_slice(&keys[..lanes::<K>()]))
}

#[target_feature(enable = "avx512f")]
#[inline]
fn splat<K: Key>(key: K) -> __m512i {
    match size_of::<K>() {
        4 => _mm512_set1_epi32(key.into() as i32),
        _ => _mm512_set1_epi64(key.into() as i64),
    }
}

/// Those of the `lanes` whose `keys` share no bit with `other`.
#[target_feature(enable = "avx512f")]
#[inline]
fn disjoint<K: Key>(lanes: u16, keys: __m512i, other: K) -> u16 {
    match size_of::<K>() {
        4 => _mm512_mask_testn_epi32_mask(lanes, keys, splat(other)),
        _ => _mm512_mask_testn_epi64_mask(lanes as u8, keys, splat(other)).into(),
    }
}

/// Moves the keys in the `chosen` lanes to the front.
#[target_feature(enable = "avx512f")]
#[inline]
fn pack<K: Key>(keys: __m512i, chosen: u16) -> __m512i {
    // The form that zeroes the other lanes waits, on AMD's CPUs, for the register that it overwrites.
    match size_of::<K>() {
        4 => _mm512_mask_compress_epi32(keys, chosen, keys),
        _ => _mm512_mask_compress_epi64(keys, chosen as u8, keys),
    }
}

#[target_feature(enable = "avx512bw")]
fn fill<K: Key, const BITS: usize>(blocks: &mut Blocks<BITS>, keys: &[[K; CAPACITY]; 2]) {
    let planes = planes::<K, _, BITS>(
        keys.as_flattened(),
        |a, b| [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)],
        |upper, lower, side| {
            let low = splat(u64::MAX / ((1 << side) + 1));
            let by = _mm_cvtsi32_si128(side as i32);
            [
                _mm512_ternarylogic_epi64::<CHOOSE>(low, upper, _mm512_sll_epi64(lower, by)),
                _mm512_ternarylogic_epi64::<CHOOSE>(low, _mm512_srl_epi64(upper, by), lower),
            ]
        },
    );
    blocks.tabulate(
        0,
        planes.as_flattened(),
        splat(u64::MAX),
        |kept, removed| _mm512_andnot_si512(removed, kept),
    );
}

/// Adds up the answers as the AVX2 form does, which needs no instruction that counts ones.
#[target_feature(enable = "avx512bw,bmi2")]
fn matches<K: Key, const BITS: usize>(blocks: &Blocks<BITS>, queries: &[K]) -> u64 {
    let (zero, shifts) = (_mm512_setzero_si512(), Blocks::<BITS>::shifts());
    let (mut ones, mut twos, mut fours) = (zero, zero, zero);
    let (groups, rest) = queries.as_chunks::<4>();
    for queries in groups {
        let mut answers = [zero; 4];
        for (answer, query) in answers.iter_mut().zip(queries) {
            // SAFETY: this reads through a reference. It is volatile for the same reason as under AVX2.
            let query = unsafe { std::ptr::read_volatile(query) };
            *answer = cast(blocks.disjoint_from::<8>(0, query.into(), &shifts));
        }
        let first = add_carrying(&mut ones, answers[0], answers[1]);
        let second = add_carrying(&mut ones, answers[2], answers[3]);
        fours = _mm512_add_epi64(fours, count_ones(add_carrying(&mut twos, first, second)));
    }
    let mut total = _mm512_add_epi64(_mm512_slli_epi64::<2>(fours), count_ones(ones));
    total = _mm512_add_epi64(total, _mm512_slli_epi64::<1>(count_ones(twos)));
    for &query in rest {
        let answer = cast(blocks.disjoint_from::<8>(0, query.into(), &shifts));
        total = _mm512_add_epi64(total, count_ones(answer));
    }
    _mm512_reduce_add_epi64(total) as u64
}

/// Adds two bits to each bit of `sum`, and returns the carries.
#[target_feature(enable = "avx512f")]
#[inline]
fn add_carrying(sum: &mut __m512i, a: __m512i, b: __m512i) -> __m512i {
    let carries = _mm512_ternarylogic_epi64::<MAJORITY>(*sum, a, b);
    *sum = _mm512_ternarylogic_epi64::<PARITY>(*sum, a, b);
    carries
}

/// The set bits in each word, looked up by nibble.
#[target_feature(enable = "avx512bw")]
#[inline]
fn count_ones(words: __m512i) -> __m512i {
    let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    let table = _mm512_broadcast_i32x4(table);
    let low = |bytes| _mm512_shuffle_epi8(table, _mm512_and_si512(bytes, _mm512_set1_epi8(15)));
    let bytes = _mm512_add_epi8(low(words), low(_mm512_srli_epi16::<4>(words)));
    _mm512_sad_epu8(bytes, _mm512_setzero_si512())
}

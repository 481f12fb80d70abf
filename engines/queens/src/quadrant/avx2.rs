//! The inner loops, on four or eight boards at once.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use searchbench_kit::cpu::{Avx2, Portable};

use super::block::{Blocks, CAPACITY};
use super::kernel::Kernel;
use super::key::Key;
use super::parts::Parts;
use super::planes::planes;
use crate::packing::ORDERS;

impl Kernel for Avx2 {
    fn stack<K: Key>(self, parts: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>) {
        // SAFETY: `self` proves that the CPU has AVX2 and POPCNT.
        unsafe { stack(parts, groups, out) }
    }

    fn partition<K: Key, const BOTH: bool>(self, keys: &[K], bit: K, out: &mut [K]) -> usize {
        // SAFETY: `self` proves that the CPU has AVX2 and POPCNT.
        unsafe { partition::<K, BOTH>(keys, bit, out) }
    }

    fn fill<K: Key, const BITS: usize>(self, blocks: &mut Blocks<BITS>, keys: &[[K; CAPACITY]]) {
        for (block, keys) in keys.iter().enumerate() {
            // SAFETY: `self` proves that the CPU has AVX2.
            unsafe { fill(blocks, block, keys) }
        }
    }

    fn matches<K: Key, const BITS: usize, const FILLED: usize>(
        self,
        blocks: &Blocks<BITS>,
        queries: &[K],
    ) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX2 and BMI2.
        unsafe { matches::<K, BITS, FILLED>(blocks, queries) }
    }
}

/// How many keys a vector holds.
const fn lanes<K>() -> usize {
    size_of::<__m256i>() / size_of::<K>()
}

#[target_feature(enable = "avx2,popcnt")]
fn stack<K: Key>([many, few]: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>) {
    for group in groups {
        let (others, ones) = (many.group(group), few.group(group));
        let (seams, keys) = (&few.seams[ones.clone()], &few.keys[ones]);
        out.reserve(others.len() * keys.len() + lanes::<K>());
        let (start, mut len) = (out.as_mut_ptr(), out.len());
        for first in others.clone().step_by(lanes::<K>()) {
            let (other_seams, other_keys) = (load(&many.seams[first..]), load(&many.keys[first..]));
            let words = (others.end - first).min(lanes::<K>()) * size_of::<K>() / 4;
            for (&seam, &key) in seams.iter().zip(keys) {
                let fits = disjoint(other_seams, seam) & ((1 << words) - 1);
                let (packed, count) = pack::<K>(_mm256_or_si256(other_keys, splat(key)), fits);
                // SAFETY: only lanes within the group fit. So `len` grows by at most one for each
                // pair, and a vector more is reserved.
                unsafe { _mm256_storeu_si256(start.add(len).cast(), packed) };
                len += count;
            }
        }
        // SAFETY: everything below `len` was written, within the reserved space.
        unsafe { out.set_len(len) };
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn partition<K: Key, const BOTH: bool>(keys: &[K], bit: K, out: &mut [K]) -> usize {
    assert_eq!(keys.len(), out.len());
    // With `BOTH`, each vector is written to both ends of the gap, which must have room for two.
    let in_vectors =
        keys.len().saturating_sub(usize::from(BOTH) * lanes::<K>()) / lanes::<K>() * lanes::<K>();
    let (vectors, rest) = keys.split_at(in_vectors);
    let (mut front, mut back) = (0, keys.len());
    for keys in vectors.chunks_exact(lanes::<K>()) {
        let (packed, count) = pack::<K>(load(keys), disjoint(load(keys), bit));
        // SAFETY: the gap from `front` to `back` lies within `out`, and is as long as the keys that
        // are left: at least a vector for each store.
        unsafe {
            _mm256_storeu_si256(out.as_mut_ptr().add(front).cast(), packed);
            if BOTH {
                _mm256_storeu_si256(out.as_mut_ptr().add(back - lanes::<K>()).cast(), packed);
            }
        }
        front += count;
        back -= lanes::<K>() - count;
    }
    front + Portable.partition::<K, BOTH>(rest, bit, &mut out[front..back])
}

/// As many of the first `keys` as fill a vector.
#[inline(always)]
fn load<K: Key>(keys: &[K]) -> __m256i {
    pod_read_unaligned(cast_slice(&keys[..lanes::<K>()]))
}

#[target_feature(enable = "avx2")]
#[inline]
fn splat<K: Key>(key: K) -> __m256i {
    match size_of::<K>() {
        4 => _mm256_set1_epi32(key.into() as i32),
        _ => _mm256_set1_epi64x(key.into() as i64),
    }
}

/// A bit for each 32-bit word of the `keys` that share no bit with `other`.
#[target_feature(enable = "avx2")]
#[inline]
fn disjoint<K: Key>(keys: __m256i, other: K) -> usize {
    let (shared, zero) = (_mm256_and_si256(keys, splat(other)), _mm256_setzero_si256());
    _mm256_movemask_ps(_mm256_castsi256_ps(match size_of::<K>() {
        4 => _mm256_cmpeq_epi32(shared, zero),
        _ => _mm256_cmpeq_epi64(shared, zero),
    })) as usize
}

/// Moves the keys in the chosen `words` to the front and the others to the back, and counts the former.
#[target_feature(enable = "avx2,popcnt")]
#[inline]
fn pack<K: Key>(keys: __m256i, words: usize) -> (__m256i, usize) {
    let packed = _mm256_permutevar8x32_epi32(keys, cast(ORDERS[words].0));
    (packed, words.count_ones() as usize * 4 / size_of::<K>())
}

#[target_feature(enable = "avx2")]
fn fill<K: Key, const BITS: usize>(blocks: &mut Blocks<BITS>, block: usize, keys: &[K; CAPACITY]) {
    let planes = planes::<K, _, BITS>(
        keys,
        |a, b| [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
        |upper, lower, side| {
            let low = splat(u64::MAX / ((1 << side) + 1));
            let by = _mm_cvtsi32_si128(side as i32);
            let change =
                _mm256_and_si256(_mm256_xor_si256(_mm256_srl_epi64(upper, by), lower), low);
            [
                _mm256_xor_si256(upper, _mm256_sll_epi64(change, by)),
                _mm256_xor_si256(lower, change),
            ]
        },
    );
    blocks.tabulate(
        block,
        planes.as_flattened(),
        splat(u64::MAX),
        |kept, removed| _mm256_andnot_si256(removed, kept),
    );
}

/// Adds up the answers bit by bit, as Harley and Seal do, and counts only the carries out of fours.
#[target_feature(enable = "avx2,bmi2")]
fn matches<K: Key, const BITS: usize, const FILLED: usize>(
    blocks: &Blocks<BITS>,
    queries: &[K],
) -> u64 {
    let (zero, shifts) = (_mm256_setzero_si256(), Blocks::<BITS>::shifts());
    let answer = |block, query| cast(blocks.disjoint_from::<4>(block, query, &shifts));
    let total = |bytes| _mm256_sad_epu8(bytes, zero);
    let (mut ones, mut twos, mut fours) = (zero, zero, zero);
    let mut fours_of_answers = queries.chunks_exact(4 / FILLED);
    for queries in &mut fours_of_answers {
        let mut words = [0; 4];
        for (word, query) in words.iter_mut().zip(queries) {
            // SAFETY: this reads through a reference. It is volatile only because the compiler
            // would otherwise cut the fields out in a vector, and pay more to fetch them from there.
            *word = unsafe { std::ptr::read_volatile(query) }.into();
        }
        let mut pairs = [zero; 2];
        for (pair, index) in pairs.iter_mut().zip([0, 2]) {
            let one = answer(0, words[index / FILLED]);
            let other = answer(FILLED - 1, words[(index + 1) / FILLED]);
            *pair = add_carrying(&mut ones, one, other);
        }
        let carries = add_carrying(&mut twos, pairs[0], pairs[1]);
        fours = _mm256_add_epi64(fours, total(count_ones(carries)));
    }
    let twos = count_ones(twos);
    let mut bytes = _mm256_add_epi8(count_ones(ones), _mm256_add_epi8(twos, twos));
    for &query in fours_of_answers.remainder() {
        for block in 0..FILLED {
            bytes = _mm256_add_epi8(bytes, count_ones(answer(block, query.into())));
        }
    }
    let counts: [u64; 4] = cast(_mm256_add_epi64(
        _mm256_slli_epi64::<2>(fours),
        total(bytes),
    ));
    counts.iter().sum()
}

/// Adds two bits to each bit of `sum`, and returns the carries.
#[target_feature(enable = "avx2")]
#[inline]
fn add_carrying(sum: &mut __m256i, a: __m256i, b: __m256i) -> __m256i {
    let either = _mm256_xor_si256(a, b);
    let carries = _mm256_or_si256(_mm256_and_si256(a, b), _mm256_and_si256(either, *sum));
    *sum = _mm256_xor_si256(*sum, either);
    carries
}

/// The set bits in each byte, looked up by nibble.
#[target_feature(enable = "avx2")]
#[inline]
fn count_ones(bytes: __m256i) -> __m256i {
    let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    let table = _mm256_broadcastsi128_si256(table);
    let low = |bytes| _mm256_shuffle_epi8(table, _mm256_and_si256(bytes, _mm256_set1_epi8(15)));
    _mm256_add_epi8(low(bytes), low(_mm256_srli_epi16::<4>(bytes)))
}

//! Turns the keys of a block into planes: a vector for each diagonal, with a bit for each key.

use bytemuck::{Pod, cast_slice, pod_read_unaligned};

use super::key::Key;

/// For each of the first `BITS` bits, the `keys` that have it, always in one order. There are as
/// many keys as a vector has bits.
///
/// `interleave` gives the low and the high bytes of two vectors in turn. `exchange(upper, lower, side)`
/// swaps the high `side` bits of each `2 * side` in `upper` with the low ones in `lower`.
#[inline(always)]
pub(super) fn planes<K: Key, V: Pod, const BITS: usize>(
    keys: &[K],
    interleave: impl Fn(V, V) -> [V; 2],
    exchange: impl Fn(V, V, usize) -> [V; 2],
) -> [[V; 8]; 8] {
    let mut planes = [[V::zeroed(); 8]; 8];
    for (eighth, keys) in keys.chunks_exact(size_of::<V>()).enumerate() {
        let bytes = transpose_bytes(keys, &interleave);
        for byte in 0..BITS.div_ceil(8) {
            planes[byte][eighth] = bytes[byte];
        }
    }
    for rows in &mut planes[..BITS.div_ceil(8)] {
        *rows = transpose_bits(*rows, &exchange);
    }
    planes
}

/// The first byte of each of the `keys`, then the second, and so on.
#[inline(always)]
fn transpose_bytes<K: Key, V: Pod>(keys: &[K], interleave: &impl Fn(V, V) -> [V; 2]) -> [V; 8] {
    let mut rows = [V::zeroed(); 8];
    let vectors = cast_slice(keys).chunks_exact(size_of::<V>());
    for (row, bytes) in rows.iter_mut().zip(vectors) {
        *row = pod_read_unaligned(bytes);
    }
    // Each round moves one bit of a byte's place from within its vector to the choice of vector.
    let half = size_of::<K>() / 2;
    for _ in 0..4 {
        let before = rows;
        for pair in 0..half {
            [rows[2 * pair], rows[2 * pair + 1]] = interleave(before[pair], before[pair + half]);
        }
    }
    rows
}

/// Transposes each 8 by 8 matrix of bits that has one byte in each of the `rows`.
#[inline(always)]
fn transpose_bits<V: Pod>(mut rows: [V; 8], exchange: &impl Fn(V, V, usize) -> [V; 2]) -> [V; 8] {
    for side in [4, 2, 1] {
        for pair in 0..4 {
            let row = pair + pair / side * side;
            [rows[row], rows[row + side]] = exchange(rows[row], rows[row + side], side);
        }
    }
    rows
}

//! The inner loops, and their portable forms.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::cast_slice_mut;
use searchbench_kit::cpu::{Isa, Portable};

use super::block::{Blocks, CAPACITY, Vector};
use super::key::Key;
use super::parts::Parts;

/// An instruction set that can run the inner loops.
pub(super) trait Kernel: Isa {
    /// Appends the key of each half that the parts of `groups` make. It is faster with the more
    /// numerous parts first.
    fn stack<K: Key>(self, parts: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>);

    /// Copies the `keys` that lack `bit` to the front of `out`, which is as long, and counts them.
    /// With `BOTH`, the others follow.
    fn partition<K: Key, const BOTH: bool>(self, keys: &[K], bit: K, out: &mut [K]) -> usize;

    /// Replaces the keys of `blocks` with one or two narrow blocks' worth.
    fn fill<K: Key, const BITS: usize>(self, blocks: &mut Blocks<BITS>, keys: &[[K; CAPACITY]]);

    /// Counts the disjoint pairs of one of `queries` and a key in `blocks`, which were `FILLED` with
    /// that many narrow blocks' worth.
    fn matches<K: Key, const BITS: usize, const FILLED: usize>(
        self,
        blocks: &Blocks<BITS>,
        queries: &[K],
    ) -> u64;
}

/// Evaluates `$work` with `$isa` bound to the [`Kernel`] of a backend, AVX-512 included.
macro_rules! with_kernel {
    ($backend:expr, |$isa:ident| $work:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            searchbench_kit::cpu::Backend::Avx512($isa) => $work,
            backend => searchbench_kit::cpu::dispatch!(backend, |$isa| $work),
        }
    };
}
pub(super) use with_kernel;

// The loops write in any case, which is cheaper than a branch that cannot be predicted.
impl Kernel for Portable {
    fn stack<K: Key>(self, [many, few]: [&Parts<K>; 2], groups: Range<usize>, out: &mut Vec<K>) {
        let mut end = out.len();
        for group in groups {
            let (seams, keys) = (
                &many.seams[many.group(group)],
                &many.keys[many.group(group)],
            );
            out.resize(end + keys.len() * few.group(group).len(), K::default());
            for one in few.group(group) {
                let (own_seam, own_key) = (few.seams[one], few.keys[one]);
                for (&seam, &key) in seams.iter().zip(keys) {
                    out[end] = key | own_key;
                    end += usize::from(seam.is_disjoint(own_seam));
                }
            }
        }
        out.truncate(end);
    }

    #[inline]
    fn partition<K: Key, const BOTH: bool>(self, keys: &[K], bit: K, out: &mut [K]) -> usize {
        let (mut front, mut back) = (0, keys.len());
        for &key in keys {
            (out[front], out[back - 1]) = (key, key);
            front += usize::from(key.is_disjoint(bit));
            back -= usize::from(!key.is_disjoint(bit));
        }
        front
    }

    fn fill<K: Key, const BITS: usize>(self, blocks: &mut Blocks<BITS>, keys: &[[K; CAPACITY]]) {
        for (block, keys) in keys.iter().enumerate() {
            let mut hold = [Vector::default(); 64];
            let rows = &mut hold[..8 * size_of::<K>()];
            cast_slice_mut(rows).copy_from_slice(keys);
            transpose(rows);
            blocks.tabulate(block, &hold, [u64::MAX; 4], |kept, removed| {
                from_fn(|word| kept[word] & !removed[word])
            });
        }
    }

    fn matches<K: Key, const BITS: usize, const FILLED: usize>(
        self,
        blocks: &Blocks<BITS>,
        queries: &[K],
    ) -> u64 {
        let (shifts, mut count) = (Blocks::<BITS>::shifts(), 0);
        for block in 0..FILLED {
            let words = queries
                .iter()
                .flat_map(|&query| blocks.disjoint_from::<4>(block, query.into(), &shifts));
            count += words.map(|word| u64::from(word.count_ones())).sum::<u64>();
        }
        count
    }
}

/// Transposes the square bit matrices that lie side by side in 32 or 64 `rows`, by swapping ever
/// smaller squares.
#[inline(always)]
fn transpose(rows: &mut [Vector]) {
    for side in [32, 16, 8, 4, 2, 1] {
        // Runs of `side` ones and `side` zeros in turn.
        let low = u64::MAX / ((1 << side) + 1);
        for square in rows.chunks_exact_mut(2 * side) {
            let (upper, lower) = square.split_at_mut(side);
            for (upper, lower) in upper
                .as_flattened_mut()
                .iter_mut()
                .zip(lower.as_flattened_mut())
            {
                let change = (*upper >> side ^ *lower) & low;
                *upper ^= change << side;
                *lower ^= change;
            }
        }
    }
}

//! Four words side by side: the vector that the batched engines are written over.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use crate::othello::bitboard::Kernel;

pub(super) const LANES: usize = 4;

/// An instruction set that makes vectors. Holding one of them proves the CPU, as the token does.
pub(super) trait Vectors: Kernel {
    type Lanes: Lanes;

    fn load(self, words: [u64; LANES]) -> Self::Lanes;

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Lanes {
        self.load([word; LANES])
    }
}

/// Every operation works on each lane alone, unless it says otherwise. Sums wrap.
pub(super) trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn words(self) -> [u64; LANES];

    /// `self & !removed`.
    fn without(self, removed: Self) -> Self;

    /// Shifts left by each lane's own count. From 64 on, that leaves nothing.
    fn shift_by(self, counts: Self) -> Self;

    /// Reverses the bytes, which turns a board upside down.
    fn upside_down(self) -> Self;

    fn count_ones(self) -> Self;

    /// All ones where the lanes are equal, and otherwise zero.
    fn equals(self, other: Self) -> Self;

    /// A bit for each lane, from the lowest: whether it is not zero.
    fn nonzero_lanes(self) -> usize;

    /// Moves the lanes named by the bits of `kept` to the front, in order. The rest is unspecified.
    fn pack(self, kept: usize) -> Self;

    /// The sum of all lanes.
    #[inline(always)]
    fn total(self) -> u64 {
        let [a, b, c, d] = self.words();
        a + b + c + d
    }
}

/// What [`Lanes::nonzero_lanes`] gives when no lane is zero.
pub(super) const ALL_LANES: usize = (1 << LANES) - 1;

/// For each set of lanes, their indices in order.
const PACKED: [[usize; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut index = 0;
    while index < LANES << LANES {
        let (kept, lane) = (index / LANES, index % LANES);
        if kept >> lane & 1 == 1 {
            table[kept][(kept % (1 << lane)).count_ones() as usize] = lane;
        }
        index += 1;
    }
    table
};

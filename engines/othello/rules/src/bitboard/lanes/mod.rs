//! Words side by side: the vector over which several boards are worked on at once.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::{Bits, Kernel};

/// The most lanes of any vector.
pub const MAX_WIDTH: usize = 8;

/// An instruction set that makes vectors. Holding one of them proves the CPU, as the token does.
pub trait Vectors: Kernel {
    type Lanes: Lanes;

    /// How many lanes a vector has: four or eight.
    const WIDTH: usize;

    /// The same instruction set with vectors of four lanes.
    fn narrow(self) -> impl Vectors;

    /// As many of the first `words` as fit.
    fn load_first(self, words: [u64; MAX_WIDTH]) -> Self::Lanes;

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Lanes {
        self.load_first([word; MAX_WIDTH])
    }

    /// The flips on one board of the squares that [`take_squares`](Self::take_squares) would give,
    /// if the instruction set has a faster way to them than a copy of the board in each lane.
    #[inline(always)]
    fn flips_on_one_board(self, _: Bits, _squares: u64) -> Option<Self::Lanes> {
        None
    }

    /// Takes the lowest of `squares` out of them, one for each lane. Spare lanes get none.
    #[inline(always)]
    fn take_squares(self, squares: &mut u64) -> Self::Lanes {
        let mut lanes = self.splat(*squares);
        for lane in 1..Self::WIDTH {
            // This lane and the later ones each drop their lowest square.
            let drops = std::array::from_fn(|other| u64::from(other >= lane));
            lanes = lanes & (lanes - self.load_first(drops));
        }
        for _ in 0..Self::WIDTH {
            *squares &= squares.wrapping_sub(1);
        }
        lanes.without(lanes - self.splat(1))
    }
}

/// Every operation works on each lane alone, unless it says otherwise. Sums wrap.
pub trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Writes the lanes to the start of `words`.
    fn store(self, words: &mut [u64]);

    /// The lanes, and after them zeros.
    #[inline(always)]
    fn spill(self) -> [u64; MAX_WIDTH] {
        let mut words = [0; MAX_WIDTH];
        self.store(&mut words);
        words
    }

    /// `self & !removed`.
    fn without(self, removed: Self) -> Self;

    /// Shifts left by each lane's own count. From 64 on, that leaves nothing.
    fn shift_by(self, counts: Self) -> Self;

    /// Reverses the bytes, which turns a board upside down.
    fn upside_down(self) -> Self;

    fn count_ones(self) -> Self;

    /// All ones where the lanes are equal, and otherwise zero.
    fn equals(self, other: Self) -> Self;

    /// All ones in each byte that is zero, and otherwise zero.
    fn zero_bytes(self) -> Self;

    /// `self` less `other`, or zero if that is negative. Both must be below 256.
    fn excess_over(self, other: Self) -> Self;

    /// The entry of `table` for each lane's number, which must be below 16. The first entry must be zero.
    fn look_up(self, table: [u8; 16]) -> Self;

    /// A bit for each lane, from the lowest: whether it is not zero.
    fn nonzero_lanes(self) -> usize;

    /// The lowest of all the lanes' 16-bit quarters that is at least `floor`. There must be one.
    fn lowest_quarter(self, floor: u16) -> u16;
}

/// The width of a [`Quad`].
pub const LANES: usize = 4;

/// An instruction set whose vectors have four lanes, for code that is laid out for just that many.
pub trait Quads: Vectors<Lanes: Quad> {
    #[inline(always)]
    fn load(self, [a, b, c, d]: [u64; LANES]) -> Self::Lanes {
        self.load_first([a, b, c, d, 0, 0, 0, 0])
    }
}

impl<V: Vectors<Lanes: Quad>> Quads for V {}

/// A vector of four lanes.
pub trait Quad: Lanes {
    fn words(self) -> [u64; LANES];

    /// Moves the lanes named by the bits of `kept` to the front, in order. The rest is unspecified.
    fn pack(self, kept: usize) -> Self;

    /// The sum of all lanes.
    #[inline(always)]
    fn total(self) -> u64 {
        let [a, b, c, d] = self.words();
        a + b + c + d
    }
}

/// What [`Lanes::nonzero_lanes`] gives when no lane of a [`Quad`] is zero.
pub const ALL_LANES: usize = (1 << LANES) - 1;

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

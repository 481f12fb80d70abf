//! What stands on each place of each shape, as indices into the weights.
//!
//! A place's squares are the digits of a number in balanced ternary: 1 for the mover, -1 for the
//! opponent, 0 for empty. So a disc adds a fixed row of numbers, and a change of sides is a negation.
//! The rows are plain arrays, which the compiler adds as vectors.

use super::shapes::{LAYOUT, PLACES};
use crate::othello::bitboard::{Bits, Ones};

const LANES: usize = PLACES.next_multiple_of(16);

/// An index for each place, counted from the lowest number that its digits can spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Features([u16; LANES]);

/// What a disc of the mover adds, for each square.
const DISCS: [Features; 64] = {
    let mut rows = [Features([0; LANES]); 64];
    let mut step = 0;
    while step < PLACES * 10 {
        let (place, digit) = (step / 10, step % 10);
        if digit < LAYOUT[place].length {
            rows[LAYOUT[place].squares[digit] as usize].0[place] = 3u16.pow(digit as u32);
        }
        step += 1;
    }
    rows
};

static DISC: [Features; 64] = DISCS;

/// What the mover's discs add, for each group of four squares and each subset of it.
static NIBBLE: [[Features; 16]; 16] = {
    let mut rows = [[Features([0; LANES]); 16]; 16];
    let mut step = 0;
    while step < 16 * 16 {
        let (group, subset): (usize, usize) = (step / 16, step % 16);
        if subset > 0 {
            let lowest = &DISCS[4 * group + subset.trailing_zeros() as usize];
            rows[group][subset] = rows[group][subset & (subset - 1)].plus(lowest);
        }
        step += 1;
    }
    rows
};

/// The indices of an empty board.
const EMPTY: Features = {
    let mut middle = Features([0; LANES]);
    let mut place = 0;
    while place < PLACES {
        middle.0[place] = 3u16.pow(LAYOUT[place].length as u32) / 2;
        place += 1;
    }
    middle
};

impl Features {
    #[inline(always)]
    pub(crate) fn of(bits: Bits) -> Self {
        let mut features = EMPTY;
        for (group, rows) in NIBBLE.iter().enumerate() {
            let row = |discs: u64| &rows[(discs >> (4 * group)) as usize % 16];
            features = features.plus(row(bits.player)).minus(row(bits.opponent));
        }
        features
    }

    /// The features after the mover takes `square` and `flips`, with the other side to move.
    #[inline(always)]
    pub(crate) fn after(&self, square: u32, flips: u64) -> Self {
        let mut flipped = Self([0; LANES]);
        for disc in Ones(flips) {
            flipped = flipped.plus(&DISC[disc as usize % 64]);
        }
        self.plus(&DISC[square as usize % 64])
            .plus(&flipped)
            .plus(&flipped)
            .passed()
    }

    #[inline(always)]
    pub(crate) fn passed(&self) -> Self {
        EMPTY.plus(&EMPTY).minus(self)
    }

    #[inline(always)]
    pub(super) fn index(&self, place: usize) -> u16 {
        self.0[place]
    }

    #[inline(always)]
    const fn plus(mut self, other: &Self) -> Self {
        let mut lane = 0;
        while lane < LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
            lane += 1;
        }
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
        self
    }
}

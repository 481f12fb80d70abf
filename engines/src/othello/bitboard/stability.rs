//! Discs that can never flip.

use super::rays::{RAYS, STEPS};
use super::{Ones, board_mask};

/// For each line through a square, the squares at which it leaves the board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Borders([u64; 4]);

impl Borders {
    pub(crate) fn new(size: usize) -> Self {
        let sides = (0x0101_0101_0101_0101 * (1 | 1 << (size - 1))) & board_mask(size);
        let ends = (0xff | 0xff << (8 * (size - 1))) & board_mask(size);
        Self([sides, ends, sides | ends, sides | ends])
    }

    #[inline(always)]
    pub(crate) fn corners(&self) -> u64 {
        self.0[0] & self.0[1]
    }

    /// Some of the `discs` that are stable: those that on each of their four lines have no empty
    /// square, or lie at the border, or lie beside a stable disc of their own colour.
    #[inline(always)]
    pub(crate) fn stable(&self, discs: u64, empty: u64) -> u64 {
        let mut open = [0; 4];
        for square in Ones(empty) {
            let rays = &RAYS[square as usize % 64];
            for (line, open) in open.iter_mut().enumerate() {
                *open |= rays.rising[line] | rays.falling[line];
            }
        }
        let safe: [u64; 4] = std::array::from_fn(|line| !open[line] | self.0[line]);
        let mut stable = 0;
        loop {
            let mut grown = discs;
            for (safe, step) in safe.into_iter().zip(STEPS) {
                // A shift that wraps round lands on a border, which is safe anyway.
                grown &= safe | stable << step | stable >> step;
            }
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

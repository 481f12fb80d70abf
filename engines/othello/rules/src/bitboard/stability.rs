//! Discs that can never flip, on several boards at once.

use super::board_mask;
use super::lanes::{Lanes, Vectors};
use super::rays::STEPS;

/// How many squares far stability spreads in one call. Going on until nothing changes saves 2% of a
/// solve's nodes, and loses more than that to the mispredicted end of the loop.
const GROWTH_STEPS: u32 = 4;

/// For each line through a square, the squares at which it leaves the board.
#[derive(Clone, Copy, Debug)]
pub struct Borders([u64; 4]);

impl Borders {
    pub const fn new(size: usize) -> Self {
        let sides = (0x0101_0101_0101_0101 * (1 | 1 << (size - 1))) & board_mask(size);
        let ends = (0xff | 0xff << (8 * (size - 1))) & board_mask(size);
        Self([sides, ends, sides | ends, sides | ends])
    }

    #[inline(always)]
    pub fn corners(self) -> u64 {
        self.0[0] & self.0[1]
    }

    #[inline(always)]
    pub fn rim(self) -> u64 {
        self.0[2]
    }

    /// Some of the `discs` that are stable: those that on each of their four lines have no `empty`
    /// square, or lie at the border, or lie beside a stable disc of their own colour. It finds more
    /// when it starts from `known` discs, which this function found earlier in the same game.
    #[inline(always)]
    pub fn stable<V: Vectors>(
        self,
        isa: V,
        discs: V::Lanes,
        empty: V::Lanes,
        known: V::Lanes,
    ) -> V::Lanes {
        let (full, mut safe) = (full_lines(isa, empty), [discs; 4]);
        for line in 0..4 {
            safe[line] = full[line] | isa.splat(self.0[line]);
        }
        let mut stable = discs & (known | safe[0] & safe[1] & safe[2] & safe[3]);
        for _ in 0..GROWTH_STEPS {
            stable = grow(stable, discs, safe);
        }
        stable
    }
}

/// The `discs` that on each line are `safe` or beside a `stable` one.
#[inline(always)]
fn grow<L: Lanes>(stable: L, mut discs: L, safe: [L; 4]) -> L {
    for line in 0..4 {
        // A shift that wraps round lands on a border, which is safe anyway.
        discs = discs & (safe[line] | stable << STEPS[line] | stable >> STEPS[line]);
    }
    discs
}

/// For each of [`STEPS`], the squares whose line has no `empty` square.
#[inline(always)]
fn full_lines<V: Vectors>(isa: V, empty: V::Lanes) -> [V::Lanes; 4] {
    let (mut columns, mut diagonals, mut antidiagonals) = (empty, empty, empty);
    for reach in [1, 2, 4] {
        // The squares that stay on the board when they move this far to the right, and to the left.
        let rightward = isa.splat(0x0101_0101_0101_0101 * (0xff >> reach));
        let leftward = isa.splat(0x0101_0101_0101_0101 * (0xff << reach & 0xff));
        columns = columns | (columns << (8 * reach) | columns >> (64 - 8 * reach));
        diagonals =
            diagonals | diagonals << (9 * reach) & leftward | diagonals >> (9 * reach) & rightward;
        antidiagonals = antidiagonals
            | antidiagonals << (7 * reach) & rightward
            | antidiagonals >> (7 * reach) & leftward;
    }
    let all = isa.splat(u64::MAX);
    [
        empty.zero_bytes(),
        all ^ columns,
        all ^ diagonals,
        all ^ antidiagonals,
    ]
}

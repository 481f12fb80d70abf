//! One thread's share of the solver. The other modules each add a layer of the search to it.

use super::entry::{Effort, Entry};
use super::history::History;
use super::local_table::LocalTable;
use super::techniques::{Technique, Techniques};
use crate::othello::bitboard::{Bits, Borders, Kernel, board_mask};
use crate::othello::eval::pattern::Weights;
use crate::othello::table::Table;
use crate::parallel::ybwc::Worker;

/// More than the empty squares, and so the moves, of any node near the leaves.
pub(super) const LISTED: usize = 16;

/// A move, ready to search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub(super) bits: Bits,
    pub(super) effort: Effort,
    pub(super) square: u8,
    /// Cheaper moves are tried first.
    pub(super) cost: i32,
    /// What ordering expects the move to be worth to the parent.
    pub(super) guess: i32,
}

/// What the threads have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table<[u64; 2], Entry>,
    pub(super) weights: &'a Weights,
    pub(super) size: usize,
    /// The empty squares of the root if the search goes to the end of the game, and otherwise 0.
    pub(super) solved_empties: u32,
    /// What a disc of a finished game is worth.
    pub(super) finished_disc: i32,
    /// The least depth of a node that is offered to other threads.
    pub(super) split_depth: u32,
}

pub(super) struct Solver<'a, K, T> {
    pub(super) kernel: K,
    techniques: T,
    pub(super) table: &'a Table<[u64; 2], Entry>,
    pub(super) weights: &'a Weights,
    pub(super) local: LocalTable,
    pub(super) worker: Worker<Child, u8>,
    pub(super) nodes: u64,
    pub(super) split_depth: u32,
    pub(super) history: History,
    finished_disc: i32,
    /// For each number of empty squares near the leaves, the children of the node that is being
    /// searched, with their moves and squares. Kept here, they need no clearing.
    pub(super) listed: [[(Bits, u64, u32); LISTED]; LISTED],
    squares: u64,
    borders: Borders,
    /// For each square, the quarter of the board that it lies in.
    quadrants: [u64; 64],
}

impl<'a, K: Kernel, T: Techniques> Solver<'a, K, T> {
    pub(super) fn new(
        kernel: K,
        techniques: T,
        shared: Shared<'a>,
        worker: Worker<Child, u8>,
    ) -> Self {
        let half = shared.size / 2;
        let shift = |line: usize| if line < half { 0 } else { half };
        Self {
            kernel,
            techniques,
            table: shared.table,
            weights: shared.weights,
            local: LocalTable::new(shared.solved_empties),
            worker,
            nodes: 0,
            split_depth: shared.split_depth,
            history: History::new(),
            finished_disc: shared.finished_disc,
            listed: Default::default(),
            squares: board_mask(shared.size),
            borders: Borders::new(shared.size),
            quadrants: std::array::from_fn(|square| {
                board_mask(half) << (8 * shift(square / 8) + shift(square % 8))
            }),
        }
    }

    #[inline(always)]
    pub(super) fn uses(&self, technique: Technique) -> bool {
        self.techniques.has(technique)
    }

    /// The squares that exist. Smaller boards always take the switchable instantiation, so for the
    /// default path this is a constant.
    #[inline(always)]
    pub(super) fn squares(&self) -> u64 {
        if T::FULL_BOARD {
            u64::MAX
        } else {
            self.squares
        }
    }

    #[inline(always)]
    pub(super) fn empty(&self, bits: Bits) -> u64 {
        self.squares() ^ bits.occupied()
    }

    #[inline(always)]
    pub(super) fn empties(&self, bits: Bits) -> u32 {
        self.empty(bits).count_ones()
    }

    /// The value of a game that is over.
    #[inline(always)]
    pub(super) fn finished_value(&self, bits: Bits) -> i32 {
        self.finished_disc * bits.final_score(self.empties(bits))
    }

    /// Whether every line of a search with `effort` ends in a final score.
    #[inline(always)]
    pub(super) fn reaches_the_end(&self, bits: Bits, effort: Effort) -> bool {
        effort.depth == self.empties(bits)
    }

    #[inline(always)]
    pub(super) fn moves(&self, bits: Bits) -> u64 {
        self.kernel.moves(bits) & self.squares()
    }

    #[inline(always)]
    pub(super) fn after(&self, bits: Bits, square: u32) -> Bits {
        bits.after(square, self.kernel.flips(bits, square))
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> u64 {
        if T::FULL_BOARD {
            0x8100_0000_0000_0081
        } else {
            self.borders.corners()
        }
    }

    #[inline(always)]
    pub(super) fn quadrant(&self, square: u32) -> u64 {
        self.quadrants[square as usize % 64]
    }

    /// The quadrants with an odd number of empty squares.
    #[inline(always)]
    pub(super) fn odd_quadrants(&self, bits: Bits) -> u64 {
        let odd = |square: u32| {
            let quadrant = self.quadrant(square);
            quadrant * u64::from((quadrant & self.empty(bits)).count_ones() % 2)
        };
        odd(0) | odd(7) | odd(56) | odd(63)
    }

    /// A bound of at most `alpha` discs on the score, if the opponent's stable discs prove one.
    #[inline(always)]
    pub(super) fn stability_cutoff(&self, bits: Bits, alpha: i32, empties: u32) -> Option<i32> {
        let area = self.squares().count_ones() as i32;
        let needed = (area - alpha + 1) / 2;
        // Each empty square unsettles a disc or so, and it takes that margin to be worth a look;
        // less where a corner and its neighbours would do.
        let margin = (empties as i32).min(needed / 2);
        if !self.uses(Technique::Stability) || (bits.opponent.count_ones() as i32) < needed + margin
        {
            return None;
        }
        let stable = self
            .borders
            .stable(bits.opponent, self.empty(bits))
            .count_ones() as i32;
        (stable >= needed).then_some(area - 2 * stable)
    }
}

//! The last plies of a search that ends in the evaluation, with its features kept up move by move.

use super::entry::{Effort, INFINITY, Window};
use super::state::Solver;
use super::techniques::Techniques;
use crate::Cancelled;
use crate::othello::bitboard::{Bits, Kernel, Ones};
use crate::othello::eval::pattern::{self, Counts, DISC, Features};

/// Up to this depth a table and sorting cost more than they save.
pub(super) const MAX_SHALLOW_EVAL_DEPTH: u32 = 2;

/// Corners first, and the squares beside them last.
const CORNERS: u64 = 0x8100_0000_0000_0081;
const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

impl<K: Kernel, T: Techniques> Solver<'_, K, T> {
    /// The value of a search that stops short of the end of the game.
    #[inline(always)]
    pub(super) fn look_ahead(
        &mut self,
        bits: Bits,
        features: &Features,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Result<i32, Cancelled> {
        if effort.depth <= MAX_SHALLOW_EVAL_DEPTH {
            return Ok(self.shallow_eval_search(bits, features, effort.depth, (alpha, beta)));
        }
        self.value(bits, effort, (alpha, beta))
    }

    /// The evaluation of `bits`, in which the player has `moves`.
    #[inline]
    pub(super) fn estimate(&mut self, bits: Bits, features: &Features, moves: u64) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let counts = Counts {
                    empties: self.empties(bits),
                    moves: moves.count_ones(),
                    opponent_moves: self.moves(bits.passed()).count_ones(),
                };
                if counts.moves + counts.opponent_moves == 0 {
                    return DISC * bits.final_score(counts.empties);
                }
                if self.squares() != u64::MAX {
                    return pattern::estimate_six_by_six(self.weights, bits, counts);
                }
                pattern::estimate(self.weights, features, counts)
            },
        )
    }

    #[inline(always)]
    pub(super) fn shallow_eval_search(
        &mut self,
        bits: Bits,
        features: &Features,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        self.nodes += 1;
        let moves = self.moves(bits);
        if depth == 0 || moves == 0 {
            return self.estimate(bits, features, moves);
        }
        self.shallow_eval_moves(bits, features, moves, depth, (alpha, beta))
    }

    #[inline]
    fn shallow_eval_moves(
        &mut self,
        bits: Bits,
        features: &Features,
        moves: u64,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let mut best = -INFINITY;
                for group in [CORNERS, !(CORNERS | BESIDE_CORNERS), BESIDE_CORNERS] {
                    for square in Ones(moves & group) {
                        let flips = self.kernel.flips(bits, square);
                        let (next, features) =
                            (bits.after(square, flips), features.after(square, flips));
                        best = best.max(-self.shallow_eval_search(
                            next,
                            &features,
                            depth - 1,
                            (-beta, -alpha.max(best)),
                        ));
                        if best >= beta {
                            return best;
                        }
                    }
                }
                best
            },
        )
    }
}

//! The last plies of a search that ends in the evaluation, with its features kept up move by move.

use arrayvec::ArrayVec;

use super::deep::MAX_EMPTIES;
use super::entry::{Effort, INFINITY, Window};
use super::state::Solver;
use super::techniques::Techniques;
use crate::Cancelled;
use crate::cpu::here;
use crate::othello::bitboard::{Bits, Kernel, Ones};
use crate::othello::eval::pattern::{self, Counts, Features};

/// Up to this depth a table, and ordering by the evaluation, cost more than they save.
pub(super) const MAX_SHALLOW_EVAL_DEPTH: u32 = 3;

/// Once this many moves have failed, the rest will most likely fail too, in any order.
const SORTED_MOVES: u32 = 5;

/// What the logarithm of a move's replies weighs against its rate of cut-offs.
const REPLIES_WEIGHT: i32 = 30;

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
    pub(super) fn estimate(&self, bits: Bits, features: &Features, moves: u64) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || self.estimate_inline(bits, features, moves),
        )
    }

    #[inline(always)]
    fn estimate_inline(&self, bits: Bits, features: &Features, moves: u64) -> i32 {
        let counts = Counts {
            empties: self.empties(bits),
            moves: moves.count_ones(),
            opponent_moves: self.moves(bits.passed()).count_ones(),
        };
        if counts.moves + counts.opponent_moves == 0 {
            return self.finished_value(bits);
        }
        if self.squares() != u64::MAX {
            return pattern::estimate_six_by_six(self.kernel, self.weights, bits, counts);
        }
        pattern::estimate(self.weights, features, counts)
    }

    /// The fail-soft value of any position, at a `depth` of at most [`MAX_SHALLOW_EVAL_DEPTH`].
    #[inline(always)]
    pub(super) fn shallow_eval_search(
        &mut self,
        bits: Bits,
        features: &Features,
        depth: u32,
        window: Window,
    ) -> i32 {
        let moves = self.moves(bits);
        if depth == 0 {
            self.nodes += 1;
            return self.estimate(bits, features, moves);
        }
        self.enter_ply(bits, features, moves, depth, window)
    }

    /// Enters a position above the leaves, whose `moves` are known.
    #[inline(always)]
    fn enter_ply(
        &mut self,
        bits: Bits,
        features: &Features,
        moves: u64,
        depth: u32,
        window: Window,
    ) -> i32 {
        self.nodes += 1;
        if moves == 0 {
            self.pass_ply(bits, features, depth, window)
        } else if depth == 1 {
            self.last_ply(bits, features, moves, window)
        } else {
            self.sorted_ply(bits, features, moves, depth, window)
        }
    }

    /// A pass costs no depth. It is rare, so it is kept out of line.
    #[inline(never)]
    fn pass_ply(
        &mut self,
        bits: Bits,
        features: &Features,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || match self.moves(bits.passed()) {
                0 => self.finished_value(bits),
                moves => {
                    let features = features.passed(self.kernel);
                    -self.enter_ply(bits.passed(), &features, moves, depth, (-beta, -alpha))
                }
            },
        )
    }

    /// Evaluates the children. Only the first is chosen: choosing more costs what it saves.
    #[inline]
    fn last_ply(&mut self, bits: Bits, features: &Features, moves: u64, (_, beta): Window) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || {
                let (mut best, mut left) = (-INFINITY, moves);
                let mut square = self.history.likeliest(1, moves);
                while left != 0 {
                    self.nodes += 1;
                    let flips = self.kernel.flips(bits, square);
                    let next = bits.after(square, flips);
                    let features = features.after(self.kernel, square, flips);
                    best = best.max(-self.estimate_inline(next, &features, self.moves(next)));
                    if best >= beta {
                        self.history.note_cutoff(1, square, moves ^ left);
                        break;
                    }
                    left ^= 1 << (square % 64);
                    square = left.trailing_zeros();
                }
                best
            },
        )
    }

    /// Tries first the moves that leave few replies and have lately given cut-offs.
    #[inline]
    fn sorted_ply(
        &mut self,
        bits: Bits,
        features: &Features,
        moves: u64,
        depth: u32,
        (alpha, beta): Window,
    ) -> i32 {
        self.kernel.enter_at(
            here!(),
            #[inline(always)]
            move || {
                let mut listed = Listing::new();
                for square in Ones(moves) {
                    let flips = self.kernel.flips(bits, square);
                    let replies = self.moves(bits.after(square, flips));
                    let cost = REPLIES_WEIGHT * self.log_replies(replies)
                        - self.history.rate(depth, square) as i32;
                    listed.push(Listed {
                        flips,
                        replies,
                        square,
                        cost,
                    });
                }
                let (mut best, mut failed) = (-INFINITY, 0u64);
                while let Some(Listed {
                    flips,
                    replies,
                    square,
                    ..
                }) = take_next(&mut listed, failed)
                {
                    let (next, features) = (
                        bits.after(square, flips),
                        features.after(self.kernel, square, flips),
                    );
                    let window = (-beta, -alpha.max(best));
                    best = best.max(-self.enter_ply(next, &features, replies, depth - 1, window));
                    if best >= beta {
                        self.history.note_cutoff(depth, square, failed);
                        break;
                    }
                    failed |= 1 << (square % 64);
                }
                best
            },
        )
    }
}

type Listing = ArrayVec<Listed, { MAX_EMPTIES as usize }>;

/// A move, with what ordering has found out about it.
#[derive(Clone, Copy)]
struct Listed {
    flips: u64,
    replies: u64,
    square: u32,
    cost: i32,
}

/// Removes the move to try after the `failed` ones.
#[inline(always)]
fn take_next(listed: &mut Listing, failed: u64) -> Option<Listed> {
    if failed.count_ones() >= SORTED_MOVES {
        return listed.pop();
    }
    let keys = listed
        .iter()
        .zip(0..)
        .map(|(entry, index)| entry.cost * 64 + index);
    listed.swap_pop(keys.fold(i32::MAX, i32::min) as usize % 64)
}

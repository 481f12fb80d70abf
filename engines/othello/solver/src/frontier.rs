//! The frontier nodes, one ply above the evaluation, and the pre-frontier nodes above them.
//!
//! Here [`History`](super::history::History) chooses the first move, since sorting costs what it
//! saves. If that move fails, the others will most likely fail too. So they are made and their
//! moves counted a vector at a time.

use searchbench_kit::cpu::here;

use super::entry::Window;
use super::state::{Machine, Solver};
use super::techniques::Techniques;
use crate::pattern::Counts;
use searchbench_othello_rules::bitboard::Bits;
use searchbench_othello_rules::bitboard::lanes::{Lanes, MAX_WIDTH};
use searchbench_othello_rules::bitboard::rules::Discs;

/// All that the evaluation needs to know of a vector of leaves, beside their parents.
struct Leaves {
    flips: [u64; MAX_WIDTH],
    moves: [u64; MAX_WIDTH],
    opponent_moves: [u64; MAX_WIDTH],
}

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The best value of `moves` at depth 1, or the first that reaches `beta`.
    #[inline]
    pub(super) fn frontier(
        &mut self,
        bits: Bits,
        features: &K::Features,
        moves: u64,
        beta: i32,
    ) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                let (isa, rules) = (self.kernel, self.rules());
                let first = self.history.likeliest(1, moves);
                let flips = isa.flips(bits, first);
                self.nodes += 1;
                let first_features = isa.features_after(features, first, flips);
                let mut best = -self.estimate_inline(bits.after(first, flips), &first_features);
                if best >= beta {
                    self.history.note_cutoff(1, first, 0);
                    return best;
                }
                let mut left = moves ^ 1 << (first % 64);
                while left != 0 {
                    let leaves =
                        self.leaves(rules.splat(bits), rules.isa.take_squares(&mut { left }));
                    for lane in 0..K::WIDTH.min(left.count_ones() as usize) {
                        let square = left.trailing_zeros();
                        best = best.max(-self.leaf(bits, features, square, (&leaves, lane)));
                        if best >= beta {
                            self.history.note_cutoff(1, square, moves ^ left);
                            return best;
                        }
                        left &= left - 1;
                    }
                }
                best
            },
        )
    }

    /// The fail-soft value at depth 2 of a position with `moves`.
    #[inline(always)]
    pub(super) fn pre_frontier(
        &mut self,
        bits: Bits,
        features: &K::Features,
        moves: u64,
        (alpha, beta): Window,
    ) -> i32 {
        let (isa, rules) = (self.kernel, self.rules());
        let first = self.history.likeliest(2, moves);
        let flips = isa.flips(bits, first);
        let (next, next_features) = (
            bits.after(first, flips),
            isa.features_after(features, first, flips),
        );
        let mut best = -self.enter_ply(next, &next_features, self.moves(next), 1, (-beta, -alpha));
        if best >= beta {
            self.history.note_cutoff(2, first, 0);
            return best;
        }

        // Each of the other moves is met with its likeliest reply, which nearly always refutes it.
        let wishes = self.history.wishes();
        let mut left = moves ^ 1 << (first % 64);
        while left != 0 {
            let (_, children) = rules.children(bits, &mut { left });
            let replies = rules.moves(children);
            let likeliest = self.choose(replies, wishes);
            let leaves = self.leaves(children, likeliest);
            let (players, replies, likeliest) =
                (children.player.spill(), replies.spill(), likeliest.spill());
            for lane in 0..K::WIDTH.min(left.count_ones() as usize) {
                self.nodes += 1;
                let (square, flips) = (left.trailing_zeros(), bits.opponent ^ players[lane]);
                let (next, features) = (
                    bits.after(square, flips),
                    isa.features_after(features, square, flips),
                );
                let (alpha, others) = (alpha.max(best), replies[lane] ^ likeliest[lane]);
                let mut value = match likeliest[lane] {
                    0 => -self.pass_ply(next, &features, 1, (-beta, -alpha)),
                    reply => self.leaf(next, &features, reply.trailing_zeros(), (&leaves, lane)),
                };
                if value > alpha && others != 0 {
                    self.history.note_failure(likeliest[lane]);
                    value = value.min(-self.frontier(next, &features, others, -alpha));
                }
                best = best.max(value);
                if best >= beta {
                    self.history.note_cutoff(2, square, moves ^ left);
                    return best;
                }
                left &= left - 1;
            }
        }
        best
    }

    /// In each lane, the lowest of `moves` in the last of `wishes` that holds any.
    #[inline(always)]
    fn choose(&self, moves: K::Lanes, wishes: [u64; 3]) -> K::Lanes {
        let (zero, mut chosen) = (self.kernel.splat(0), moves);
        for wish in wishes {
            let granted = moves & self.kernel.splat(wish);
            chosen = granted | chosen & granted.equals(zero);
        }
        chosen & (zero - chosen)
    }

    #[inline(always)]
    fn leaves(&self, parents: Discs<K::Lanes>, squares: K::Lanes) -> Leaves {
        let rules = self.rules();
        let leaves = rules.after(parents, squares);
        Leaves {
            flips: (parents.opponent ^ leaves.player).spill(),
            moves: rules.moves(leaves).count_ones().spill(),
            opponent_moves: rules.moves(leaves.passed()).count_ones().spill(),
        }
    }

    /// The evaluation of the leaf in one lane, which follows from `parent` by `square`.
    #[inline(always)]
    fn leaf(
        &mut self,
        parent: Bits,
        features: &K::Features,
        square: u32,
        (leaves, lane): (&Leaves, usize),
    ) -> i32 {
        self.nodes += 1;
        let flips = leaves.flips[lane];
        let counts = Counts {
            empties: self.empties(parent) - 1,
            moves: leaves.moves[lane] as u32,
            opponent_moves: leaves.opponent_moves[lane] as u32,
        };
        let features = self.kernel.features_after(features, square, flips);
        self.estimate_with_mobility(parent.after(square, flips), &features, counts)
    }
}

//! Exact null-window search near the end of the game, where ordering has to be cheap.
//!
//! Scores are in discs. Each function tells whether the score beats `alpha`, and returns a bound on
//! it. The opponent's side of that question is `!alpha`, which is `-alpha - 1`.

use std::ops::ControlFlow::{Break, Continue};

use searchbench_kit::cpu::here;
use searchbench_othello_rules::bitboard::Bits;
use searchbench_othello_rules::bitboard::lanes::{LANES, Vectors};

use super::last_four::NO_MOVE;
use super::listing::{MAX_LISTED, Node};
use super::local_table::TO_THE_END;
use super::state::{Machine, Solver};
use super::techniques::Technique::{HashCutoffs, LastFour, LocalTable};
use super::techniques::Techniques;

/// The most empty squares that this layer handles.
pub(super) const MAX_SHALLOW_EMPTIES: u32 = 11;

/// With fewer empty squares, looking up every child before searching any costs more than it saves.
const MIN_HASH_CUTOFF_EMPTIES: u32 = 7;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// Enters a position with at most [`MAX_SHALLOW_EMPTIES`].
    #[inline(always)]
    pub(super) fn shallow(&mut self, bits: Bits, alpha: i32) -> i32 {
        // Past every score, one alpha is as good as another.
        let area = self.area();
        let (empties, alpha) = (self.empties(bits), alpha.clamp(!area, area));
        if let Some(bound) = self.stability_cutoff(bits, alpha, empties) {
            self.nodes += 1;
            return bound;
        }
        let moves = self.moves(bits);
        let parent = self.listing_mut(empties + 1);
        parent.replace(0, bits, moves);
        parent.stable[0] = 0;
        self.step(Node::new(empties, 0, alpha))
    }

    #[inline(always)]
    fn step(&mut self, node: Node) -> i32 {
        self.nodes += 1;
        if self.moves_of(node) == 0 {
            self.pass(node)
        } else if node.empties() == 5 && self.uses(LastFour) {
            self.before_last_four(node)
        } else {
            self.with_table(node)
        }
    }

    /// A pass is rare, so it is kept out of line.
    #[inline(never)]
    fn pass(&mut self, node: Node) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                let (bits, empties) = (self.bits_of(node), node.empties());
                let moves = self.moves(bits.passed());
                if moves == 0 {
                    return bits.final_score(empties);
                }
                self.listing_mut(empties + 1)
                    .replace(node.index(), bits.passed(), moves);
                -self.step(Node::new(empties, node.index(), !node.alpha()))
            },
        )
    }

    #[inline]
    fn with_table(&mut self, node: Node) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                let (bits, window) = (self.bits_of(node), (node.alpha(), node.alpha() + 1));
                let is_tabled = self.uses(LocalTable);
                if is_tabled && let Some(bound) = self.local.bound(bits, TO_THE_END, window) {
                    return bound;
                }
                // A narrow vector is the faster wherever the moves fit in it.
                let is_narrow =
                    K::WIDTH > LANES && self.moves_of(node).count_ones() as usize <= LANES;
                let best = match is_narrow {
                    true => self.try_moves::<false>(self.kernel.narrow(), node),
                    false => self.try_moves::<false>(self.kernel, node),
                };
                if is_tabled {
                    self.local.put(bits, TO_THE_END, best, window);
                }
                best
            },
        )
    }

    /// Here a table costs more than it saves, and there are seldom more than four moves.
    #[inline]
    fn before_last_four(&mut self, node: Node) -> i32 {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || self.try_moves::<true>(self.kernel.narrow(), node),
        )
    }

    /// Tries the children, the cheapest first. With `LAST_FOUR` they have four empty squares.
    #[inline(always)]
    fn try_moves<const LAST_FOUR: bool>(&mut self, isa: impl Vectors, node: Node) -> i32 {
        let mut turn = match self.list::<_, LAST_FOUR>(isa, node) {
            Break(bound) => return bound,
            Continue(cheapest) => cheapest,
        };
        if !LAST_FOUR && let Some(bound) = self.local_cutoff(node) {
            return bound;
        }
        let (empties, alpha) = (if LAST_FOUR { 5 } else { node.empties() }, node.alpha());
        let (mut untried, mut best) = (self.moves_of(node).count_ones(), NO_MOVE);
        loop {
            let child = Node::new(empties - 1, turn.index(), !alpha);
            best = best.max(-match LAST_FOUR {
                true => self.last_four(child),
                false => self.step(child),
            });
            untried -= 1;
            if best > alpha || untried == 0 {
                return best;
            }
            turn = turn.next(isa, self.listing(empties));
        }
    }

    /// A value above alpha that the thread's table already knows for one of the listed children.
    #[inline(always)]
    fn local_cutoff(&self, node: Node) -> Option<i32> {
        if !self.uses(HashCutoffs) || node.empties() < MIN_HASH_CUTOFF_EMPTIES {
            return None;
        }
        let children = self.listing(node.empties());
        for index in 0..self.moves_of(node).count_ones() as usize % MAX_LISTED {
            if let Some(slot) = self.local.get(children.bits(index), TO_THE_END)
                && -slot.upper() > node.alpha()
            {
                return Some(-slot.upper());
            }
        }
        None
    }
}

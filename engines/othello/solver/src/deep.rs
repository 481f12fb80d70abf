//! The principal variation search far from the leaves, where a node is worth any cut-off we can find.
//!
//! It serves exact and selective passes to the end of the game, the shallower searches that order
//! their moves, and searches to a depth. Values are in [`DISC`]s.

use std::ops::Range;

use arrayvec::ArrayVec;
use searchbench_kit::Cancelled;
use searchbench_kit::cpu::here;
use searchbench_kit::parallel::ybwc::{self, Best, Searcher, Worker};

use super::entry::{CERTAIN, Effort, Entry, INFINITY, NO_SQUARE, Window};
use super::local_table::TO_THE_END;
use super::shallow::MAX_SHALLOW_EMPTIES;
use super::shallow_eval_search::MAX_SHALLOW_EVAL_DEPTH;
use super::sharing;
use super::state::{Child, MAX_EMPTIES, Machine, Solver};
use super::techniques::Technique::{Cancel, HashCutoffs};
use super::techniques::Techniques;
use crate::pattern::DISC;
use searchbench_othello_rules::bitboard::symmetry::distinct_moves;
use searchbench_othello_rules::bitboard::{Bits, Ones};

/// With fewer empty squares an exact search is as cheap as a good guess.
const MIN_GUESSED_EMPTIES: u32 = 15;

/// With this many empty squares pricing is quick, and is done while the children's entries come from
/// memory.
const PRICED_FIRST: Range<u32> = MAX_SHALLOW_EMPTIES + 2..16;

type Children = ArrayVec<Child, { MAX_EMPTIES as usize }>;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The fail-soft value of any position, by whichever layer of the search suits it.
    #[inline]
    pub(super) fn value(
        &mut self,
        bits: Bits,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Result<i32, Cancelled> {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                let empties = self.empties(bits);
                let to_the_end = effort.depth == empties;
                if to_the_end && beta - alpha == 1 && empties <= MAX_SHALLOW_EMPTIES {
                    return Ok(DISC * self.shallow(bits, alpha.div_euclid(DISC)));
                }
                if !to_the_end && effort.depth <= MAX_SHALLOW_EVAL_DEPTH {
                    return Ok(self.shallow_eval_search(
                        bits,
                        &self.kernel.features(bits),
                        effort.depth,
                        (alpha, beta),
                    ));
                }
                if self.uses(Cancel) {
                    self.worker.poll(self.nodes)?
                } else {
                    self.worker.poll_despite_cutoffs(self.nodes)?
                }
                self.nodes += 1;
                if to_the_end
                    && let Some(bound) =
                        self.stability_cutoff(bits, alpha.div_euclid(DISC), empties)
                {
                    return Ok(DISC * bound);
                }
                match self.moves(bits) {
                    0 if self.moves(bits.passed()) == 0 => Ok(self.finished_value(bits)),
                    0 => Ok(-self.value(bits.passed(), effort, (-beta, -alpha))?),
                    moves => Ok(self
                        .expand(bits, moves, effort, (alpha, beta), false)?
                        .value),
                }
            },
        )
    }

    /// The value of a position in which the player can move, and a move that reaches it.
    pub(super) fn root(
        &mut self,
        bits: Bits,
        effort: Effort,
        window: Window,
    ) -> Result<Best<u8>, Cancelled> {
        self.nodes += 1;
        let size = (self.squares() as u8).count_ones() as u8;
        self.expand(
            bits,
            distinct_moves(bits, self.moves(bits), size),
            effort,
            window,
            true,
        )
    }

    /// Tries each shortcut, then the moves. The root must return a move, so it takes no ProbCut or
    /// table cut-off that gives only a value.
    #[inline]
    fn expand(
        &mut self,
        bits: Bits,
        moves: u64,
        effort: Effort,
        window: Window,
        is_root: bool,
    ) -> Result<Best<u8>, Cancelled> {
        self.kernel.run(
            here!(),
            #[inline(always)]
            move || {
                let entry = self.table.probe(bits.key());
                if let Some(known) = entry.and_then(|entry| entry.decides(effort, window))
                    && (!is_root || effort.selectivity == CERTAIN && known.value > window.0)
                {
                    return Ok(known);
                }
                if !is_root
                    && window.1 - window.0 == 1
                    && let Some(value) = self.probcut(bits, effort, window.0)?
                {
                    return Ok(Best::new(value, NO_SQUARE));
                }
                let mut children = Children::new();
                self.list_children(&mut children, bits, moves, effort);
                let best = self.try_children(bits, &mut children, entry, effort, window)?;
                self.table
                    .store(bits.key(), |old| Entry::merge(old, effort, window, best));
                Ok(best)
            },
        )
    }

    #[inline(always)]
    fn list_children(&self, children: &mut Children, bits: Bits, moves: u64, effort: Effort) {
        let depth = effort.depth - 1;
        let exact = self.reaches_the_end(bits, effort) && depth < MIN_GUESSED_EMPTIES;
        let children_are_deep = self.has_children_in_table(bits, effort);
        let selectivity = if exact { CERTAIN } else { effort.selectivity };
        for square in Ones(moves) {
            let bits = self.after(bits, square);
            if children_are_deep {
                self.table.prefetch(bits.key());
            }
            children.push(Child {
                bits,
                effort: Effort { depth, selectivity },
                square: square as u8,
                cost: 0,
                guess: -INFINITY,
            });
        }
    }

    /// Whether the children are deep enough to be in the shared table too.
    #[inline(always)]
    fn has_children_in_table(&self, bits: Bits, effort: Effort) -> bool {
        match self.reaches_the_end(bits, effort) {
            true => effort.depth - 1 > MAX_SHALLOW_EMPTIES,
            false => effort.depth - 1 > MAX_SHALLOW_EVAL_DEPTH,
        }
    }

    /// A move that a table already knows to reach `beta`.
    #[inline(always)]
    fn hash_cutoff(
        &self,
        bits: Bits,
        children: &Children,
        effort: Effort,
        beta: i32,
    ) -> Option<Best<u8>> {
        let are_shared = self.has_children_in_table(bits, effort);
        if !self.uses(HashCutoffs) || !are_shared && !self.reaches_the_end(bits, effort) {
            return None;
        }
        for child in children {
            let upper = if are_shared {
                let entry = self.table.probe(child.bits.key());
                entry
                    .filter(|entry| entry.serves(child.effort))
                    .map(|entry| entry.upper)
            } else {
                let slot = self.local.get(child.bits, TO_THE_END);
                slot.map(|slot| DISC * slot.upper())
            };
            if let Some(upper) = upper
                && -upper >= beta
            {
                return Some(Best::new(-upper, child.square));
            }
        }
        None
    }

    /// Tries the remembered or the cheapest move before sorting the others, which is often needless.
    #[inline(always)]
    fn try_children(
        &mut self,
        bits: Bits,
        children: &mut Children,
        entry: Option<Entry>,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Result<Best<u8>, Cancelled> {
        let remembered = entry.and_then(|entry| {
            children
                .iter()
                .position(|child| child.square == entry.square)
        });
        let is_priced_first = remembered.is_none()
            && beta - alpha == 1
            && self.reaches_the_end(bits, effort)
            && PRICED_FIRST.contains(&effort.depth);
        if !is_priced_first && let Some(cutoff) = self.hash_cutoff(bits, children, effort, beta) {
            return Ok(cutoff);
        }
        let first = match remembered {
            Some(index) => index,
            None => {
                self.price(bits, children, effort, (alpha, beta))?;
                if is_priced_first
                    && let Some(cutoff) = self.hash_cutoff(bits, children, effort, beta)
                {
                    return Ok(cutoff);
                }
                let keys = children
                    .iter()
                    .zip(0..)
                    .map(|(child, index)| child.cost * 64 + index);
                (keys.fold(i32::MAX, i32::min) & 63) as usize
            }
        };
        children.swap(0, first);
        let are_priced = remembered.is_none();
        if let offer @ Some(_) = self.early_offer(bits, are_priced, entry, effort, (alpha, beta)) {
            children[1..].sort_unstable_by_key(|child| child.cost);
            let nothing = Best::new(-INFINITY, NO_SQUARE);
            return ybwc::younger_brothers(self, children, (alpha, beta), nothing, offer);
        }
        let eldest = self.try_child(&children[0], alpha, beta)?;
        if eldest.value >= beta {
            return Ok(eldest);
        }
        let younger = &mut children[1..];
        if remembered.is_some() {
            self.price(bits, younger, effort, (alpha.max(eldest.value), beta))?;
        }
        younger.sort_unstable_by_key(|child| child.cost);
        let offer = self.offer(bits, effort);
        ybwc::younger_brothers(self, younger, (alpha, beta), eldest, offer)
    }
}

impl<K: Machine, T: Techniques> Searcher for Solver<'_, K, T> {
    type Child = Child;
    type Move = u8;

    #[inline(always)]
    fn worker(&mut self) -> &mut Worker<Child, u8> {
        &mut self.worker
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    fn doubt(&self, child: &Child, alpha: i32) -> u32 {
        sharing::doubt(child, alpha)
    }

    #[inline(always)]
    fn try_child(&mut self, child: &Child, alpha: i32, beta: i32) -> Result<Best<u8>, Cancelled> {
        let value = -self.value(child.bits, child.effort, (-beta, -alpha))?;
        Ok(Best::new(value, child.square))
    }
}

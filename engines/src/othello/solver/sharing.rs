//! Which nodes are offered to other threads, and how soon.
//!
//! While every thread is busy, a node waits for its eldest child, and then for any brother that looks
//! likely to cut off. With many threads that leaves half of them idle. Their time is free, so then
//! nothing waits but an eldest child that is expected to cut off.

use super::entry::{Effort, Entry, Window};
use super::state::{Child, Machine, Solver};
use super::techniques::Techniques;
use crate::Parameter;
use crate::othello::bitboard::Bits;
use crate::othello::eval::pattern::DISC;
use crate::parallel::ybwc::Offer;

/// From the default size a subtree takes long enough to be worth handing to another thread.
pub(super) const SPLIT_DEPTH: Parameter = Parameter::new(
    "split-depth",
    "12",
    "the fewest empty squares of a node whose moves are shared; short of the end, its depth plus 8",
);

/// A search that ends in the evaluation takes as long as one this much deeper to the end of the game.
pub(super) const EVALUATED_DEPTH_BONUS: u32 = 8;

/// A brother that looks as if it will beat alpha would waste the work of helpers, so up to this many
/// such are searched before the node is shared.
const PROMISING_BROTHERS: usize = 2;

/// One idle worker will soon find work that is surely needed. This many are a sign that there is none.
const MANY_IDLE: u64 = 2;

/// A move that is expected to miss alpha by this much will probably not cut off.
const UNLIKELY_MARGIN: i32 = 6 * DISC;

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The offer of the `younger` brothers, once the eldest has failed to cut off.
    #[inline(always)]
    pub(super) fn offer(
        &self,
        bits: Bits,
        younger: &[Child],
        effort: Effort,
        alpha: i32,
    ) -> Option<Offer> {
        let offer = self.offer_if_large(bits, effort)?;
        let first = younger.iter().take(PROMISING_BROTHERS);
        match first.take_while(|child| child.guess > alpha).count() {
            promising @ 1.. if self.worker.idle_workers() < MANY_IDLE => {
                Some(offer.after(promising))
            }
            _ => Some(offer),
        }
    }

    /// The offer of all the `children` at once, if workers are idle and no cut-off is expected: by an
    /// earlier pass's `entry`, or by the guesses of children that `are_priced`.
    #[inline(always)]
    pub(super) fn early_offer(
        &self,
        bits: Bits,
        (children, are_priced): (&[Child], bool),
        entry: Option<Entry>,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Option<Offer> {
        if beta - alpha > 1 || self.worker.idle_workers() < MANY_IDLE {
            return None;
        }
        let failed_before =
            entry.is_some_and(|entry| entry.effort.depth >= effort.depth && entry.upper <= alpha);
        let looks_low = are_priced
            && children
                .iter()
                .all(|child| child.guess < alpha - UNLIKELY_MARGIN);
        self.offer_if_large(bits, effort)
            .filter(|_| failed_before || looks_low)
    }

    #[inline(always)]
    fn offer_if_large(&self, bits: Bits, effort: Effort) -> Option<Offer> {
        let size = match self.reaches_the_end(bits, effort) {
            true => effort.depth,
            false => effort.depth + EVALUATED_DEPTH_BONUS,
        };
        (size >= self.split_depth).then_some(Offer::new(size))
    }
}

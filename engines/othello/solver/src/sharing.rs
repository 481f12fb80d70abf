//! Which nodes are offered to other threads, and how soon.
//!
//! While every thread is busy, a node waits for its eldest child. With many threads that leaves half
//! of them idle, so then a node offers all its children at once, each with the doubt that it casts on
//! the next. Helpers take the least doubtful work first.

use searchbench_kit::Parameter;
use searchbench_kit::parallel::ybwc::Offer;

use super::entry::{Effort, Entry, Window};
use super::state::{Child, Machine, Solver};
use super::techniques::Techniques;
use crate::pattern::DISC;
use searchbench_othello_rules::bitboard::Bits;

/// From the default size a subtree takes long enough to be worth handing to another thread.
pub(super) const SPLIT_DEPTH: Parameter = Parameter::new(
    "split-depth",
    "12",
    "the fewest empty squares of a node whose moves are shared; short of the end, its depth plus 8",
);

/// A search that ends in the evaluation takes as long as one this much deeper to the end of the game.
pub(super) const EVALUATED_DEPTH_BONUS: u32 = 8;

/// One idle worker will soon find work that is surely needed. This many are a sign that there is none.
const MANY_IDLE: u64 = 2;

/// A move that is expected to miss alpha by this much will very probably not cut off.
const UNLIKELY_MARGIN: i32 = 6 * DISC;

/// Even that move sometimes does.
const LEAST_DOUBT: i32 = 4;

/// The [doubt](searchbench_kit::parallel::ybwc::Searcher::doubt) that `child` casts on its younger brothers.
/// The parabola gives an even chance of a cut-off to a move that is expected to be worth alpha.
#[inline(always)]
pub(super) fn doubt(child: &Child, alpha: i32) -> u32 {
    let hope = (child.guess - alpha + UNLIKELY_MARGIN).clamp(0, 14 * DISC);
    (LEAST_DOUBT + hope * hope / 52) as u32
}

impl<K: Machine, T: Techniques> Solver<'_, K, T> {
    /// The offer of the younger brothers, if the node is large enough to share.
    #[inline(always)]
    pub(super) fn offer(&self, bits: Bits, effort: Effort) -> Option<Offer> {
        let size = match self.reaches_the_end(bits, effort) {
            true => effort.depth,
            false => effort.depth + EVALUATED_DEPTH_BONUS,
        };
        (size >= self.split_depth).then_some(Offer::new(size))
    }

    /// The offer of all the children at once, if workers are idle. Children that `are_priced` carry
    /// their own doubts. Without those, it takes an `entry` of any depth that expects no cut-off.
    #[inline(always)]
    pub(super) fn early_offer(
        &self,
        bits: Bits,
        are_priced: bool,
        entry: Option<Entry>,
        effort: Effort,
        (alpha, beta): Window,
    ) -> Option<Offer> {
        if beta - alpha > 1 || self.worker.idle_workers() < MANY_IDLE {
            return None;
        }
        let failed_before = entry.is_some_and(|entry| entry.upper <= alpha);
        self.offer(bits, effort)
            .filter(|_| are_priced || failed_before)
    }
}

//! What a worker does between two nodes: it looks for the end of the search, and may give work away.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::stack::Subtrees;
use crate::parallel::{Pace, Polls};
use crate::{Claim, Context};

/// A worker that moves a cursor looks for thieves this often.
pub(super) const LOOK_NANOSECONDS: u64 = 2_000;

/// What a victim gives to a thief.
pub(super) type Gift<N> = (Subtrees<N>, Claim);

/// The part of a [`walk`](super::walk::walk) that differs between strategies. It is a trait object, so
/// that the loop is compiled only once for each tree.
pub(super) trait Poll<N> {
    /// The node count at which to attend next.
    fn alarm(&self) -> &AtomicU64;

    /// Returns whether the search goes on. `split` gives some of the worker's work away.
    fn attend(&mut self, nodes: u64, split: &mut dyn FnMut() -> Option<Gift<N>>) -> bool;

    /// Ends the search for every worker.
    fn stop_all(&self);

    /// Where to write how many children are open at each level when the walk ends early, and the
    /// score that they were made for.
    fn trail(&mut self) -> Option<(&mut Vec<u32>, i64)> {
        None
    }
}

/// Decides when a walk pauses.
pub(super) trait Guide: Send {
    /// The node count at which to ask again, or `None` to pause now.
    fn next_look(&mut self, nodes: u64) -> Option<u64>;
}

/// The [`Poll`] of a worker that gives nothing away.
pub(super) struct Alone<'a> {
    context: &'a Context,
    is_over: &'a AtomicBool,
    polls: Polls,
    due: AtomicU64,
    /// The nodes reported to the virtual clock so far, or `None` if the caller reports them.
    reported: Option<u64>,
    /// A guide takes the place of all other polling. It comes with the score to beat.
    guide: Option<(&'a mut dyn Guide, i64)>,
    trail: Vec<u32>,
}

impl<'a> Alone<'a> {
    /// A poll that only looks for the end of the search.
    pub(super) fn new(context: &'a Context, pace: Pace, is_over: &'a AtomicBool) -> Self {
        Self {
            context,
            is_over,
            polls: Polls::new(pace, context),
            due: AtomicU64::new(0),
            reported: None,
            guide: None,
            trail: Vec::new(),
        }
    }

    /// The same, also reporting the worker's nodes to the virtual clock.
    #[inline]
    pub(super) fn reporting(self) -> Self {
        let reported = Some(0);
        Self { reported, ..self }
    }

    /// A poll that asks `guide`, first at the node count `due`, and keeps the trail of a walk that
    /// pauses. `best` must stay the score to beat until then.
    pub(super) fn guided(self, guide: &'a mut dyn Guide, due: u64, best: i64) -> Self {
        let (guide, due) = (Some((guide, best)), due.into());
        Self { guide, due, ..self }
    }

    pub(super) fn into_trail(self) -> Vec<u32> {
        self.trail
    }

    pub(super) fn is_due(&self, nodes: u64) -> bool {
        nodes >= self.due.load(Relaxed)
    }

    /// Polls, and says whether the walk goes on.
    pub(super) fn goes_on(&mut self, nodes: u64) -> bool {
        if let Some((guide, _)) = &mut self.guide {
            return guide
                .next_look(nodes)
                .map(|due| self.due = due.into())
                .is_some();
        }
        self.report(nodes);
        self.due = AtomicU64::new(nodes + self.polls.next_interval());
        !self.is_over()
    }

    #[inline]
    pub(super) fn report(&mut self, nodes: u64) {
        if let Some(reported) = &mut self.reported {
            self.context.spend(nodes - *reported);
            *reported = nodes;
        }
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Relaxed) || self.context.cancel().is_raised()
    }
}

impl<N> Poll<N> for Alone<'_> {
    fn alarm(&self) -> &AtomicU64 {
        &self.due
    }

    fn attend(&mut self, nodes: u64, _: &mut dyn FnMut() -> Option<Gift<N>>) -> bool {
        self.goes_on(nodes)
    }

    fn stop_all(&self) {
        self.is_over.store(true, Relaxed);
    }

    fn trail(&mut self) -> Option<(&mut Vec<u32>, i64)> {
        Some((&mut self.trail, self.guide.as_ref()?.1))
    }
}

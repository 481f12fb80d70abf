//! Work stealing, for a search that keeps its own stack.
//!
//! An idle worker, the thief, asks a busy one at random. The victim notices between two nodes, and
//! gives away a part of its stack or refuses. So a stack is private, and while all workers are busy
//! they touch nothing shared.
//!
//! ```
//! use searchbench_kit::Context;
//! use searchbench_kit::parallel::{Pace, steal};
//!
//! // Counts the calls that the plain recursion for Fibonacci numbers makes.
//! let shared = steal::search(&Context::new(2)?, Pace::nanoseconds(2), vec![20_u32], |worker| {
//!     let mut nodes = 0;
//!     while let Some(mut stack) = worker.next_work(nodes) {
//!         while let Some(n) = stack.pop() {
//!             let split = || (!stack.is_empty()).then(|| vec![stack.remove(0)]);
//!             if worker.is_due(nodes) && !worker.attend(nodes, split) {
//!                 break;
//!             }
//!             nodes += 1;
//!             stack.extend((n >= 2).then(|| [n - 1, n - 2]).into_iter().flatten());
//!         }
//!     }
//!     nodes
//! })?;
//! assert_eq!(shared.results.iter().sum::<u64>(), 21_891);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counters;
mod requests;

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;

use super::Pace;
use crate::{Cancelled, Context};
pub use counters::Counters;
use requests::{Mailboxes, Member};

/// Runs `body` on every worker of `context`. One of them gets `work`, and the rest steal.
///
/// `body` takes pieces from [`Worker::next_work`] until there are none.
///
/// # Errors
/// The context was cancelled.
pub fn search<W: Send, R: Send>(
    context: &Context,
    pace: Pace,
    work: W,
    body: impl Fn(&mut Worker<'_, W>) -> R + Sync,
) -> Result<Shared<R>, Cancelled> {
    let team = Team::new(context.threads(), Some(work));
    let counters = Mutex::new(Counters::default());
    let results = context.broadcast(|index| {
        let mut worker = Worker::new(context, pace, &team, index, index);
        let result = body(&mut worker);
        worker.member.retire(&counters);
        result
    });
    context.cancel().check()?;
    let counters = counters
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    Ok(Shared { results, counters })
}

/// What the workers of a [`search`] returned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shared<R> {
    /// One result for each worker.
    pub results: Vec<R>,
    /// How the work moved between them.
    pub counters: Counters,
}

/// What the workers share.
pub(crate) struct Team<W> {
    pub mailboxes: Mailboxes,
    first: Slot<W>,
    /// Where a victim leaves work for each thief.
    gifts: Vec<CachePadded<Slot<W>>>,
}

type Slot<W> = Mutex<Option<W>>;

impl<W> Team<W> {
    pub(crate) fn new(workers: usize, first: Option<W>) -> Self {
        // A worker that is alone gets no gifts.
        let thieves = if workers > 1 { workers } else { 0 };
        Self {
            mailboxes: Mailboxes::new(workers),
            first: Mutex::new(first),
            gifts: (0..thieves).map(|_| CachePadded::default()).collect(),
        }
    }
}

/// One worker of a [`search`]. The `nodes` that its methods take are all that it has searched so far.
pub struct Worker<'a, W> {
    pub(crate) member: Member<'a>,
    team: &'a Team<W>,
}

impl<'a, W> Worker<'a, W> {
    /// The worker with this `index` in its team. The `seed` picks its victims.
    pub(crate) fn new(
        context: &'a Context,
        pace: Pace,
        team: &'a Team<W>,
        index: usize,
        seed: usize,
    ) -> Self {
        let member = Member::new(context, pace, &team.mailboxes, index, seed);
        Self { member, team }
    }

    /// The worker's number, from 0.
    pub fn index(&self) -> usize {
        self.member.index
    }

    /// Ends the present piece of work, and waits for another. `None` means that the search is over.
    pub fn next_work(&mut self, nodes: u64) -> Option<W> {
        self.member.finish_piece(nodes);
        let work = replace(&self.team.first, None).or_else(|| self.steal_unless(&mut || false))?;
        self.member.begin_piece(nodes);
        Some(work)
    }

    /// Whether it is time to [`attend`](Self::attend). Ask at every node: it is one load.
    #[inline(always)]
    pub fn is_due(&self, nodes: u64) -> bool {
        nodes >= self.member.alarm().load(Relaxed)
    }

    /// Answers a waiting thief, if there is one, and returns whether the search goes on.
    ///
    /// `split` takes about half of the worker's unexplored work off its stack, or returns `None`.
    /// It must leave the worker something, or two workers could pass one node back and forth.
    #[cold]
    pub fn attend(&mut self, nodes: u64, split: impl FnOnce() -> Option<W>) -> bool {
        let (mut split, gifts) = (Some(split), &self.team.gifts);
        self.member.attend(nodes, &mut |thief| {
            let gift = split.take().and_then(|split| split());
            gift.map(|gift| replace(&gifts[thief], Some(gift)))
                .is_some()
        })
    }

    /// Ends the search for all workers, as when one has found what all were looking for.
    pub fn stop_all(&self) {
        self.member.stop_all();
    }

    /// Steals a piece of work, unless the search ends or there is other news first.
    pub(crate) fn steal_unless(&mut self, has_news: &mut dyn FnMut() -> bool) -> Option<W> {
        self.member.steal_unless(has_news)?;
        replace(&self.team.gifts[self.index()], None)
    }
}

#[inline(never)]
fn replace<W>(slot: &Slot<W>, work: Option<W>) -> Option<W> {
    mem::replace(
        &mut slot.lock().unwrap_or_else(PoisonError::into_inner),
        work,
    )
}

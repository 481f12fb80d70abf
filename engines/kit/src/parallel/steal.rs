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

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;
use serde::{Deserialize, Serialize};

use super::{Pace, Polls};
use crate::random::Random;
use crate::trace::OpenSpan;
use crate::{Cancelled, Context, Outcome};

/// What a request costs the thief, and again the victim, on the virtual clock. Both costs were
/// measured between two cores of a Zen 3, with a thief that did nothing but ask.
const REQUEST_NANOSECONDS: u64 = 300;
/// What handing work over costs each of them on top.
const HANDOVER_NANOSECONDS: u64 = 250;
/// A refused thief waits twice as long each time, up to this many looks, so that it does not slow
/// a victim who has nothing to give.
const LONGEST_BACKOFF: u32 = 32;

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
        // A body that leaves early must not keep the others waiting for its work.
        worker.stop_all();
        context.progress().report_nodes(worker.reported);
        let mut all = counters.lock().unwrap_or_else(PoisonError::into_inner);
        all.add(worker.counters);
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

/// How work moved between workers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// The pieces of work that were searched: the first, and one for each steal.
    pub tasks: u64,
    /// The requests that got work.
    pub steals: u64,
    /// The requests that a busy worker refused.
    pub failed_steals: u64,
    /// The requests that got work from another machine.
    pub remote_steals: u64,
    /// All messages between machines.
    pub messages: u64,
}

impl Counters {
    /// Adds these to the outcome's counters `tasks`, `steals` and `failed_steals`, and on several
    /// machines also `remote_steals` and `messages`.
    pub fn add_to<W>(self, mut outcome: Outcome<W>) -> Outcome<W> {
        for (name, count) in self.named() {
            *outcome.counters.entry(name).or_default() += count;
        }
        outcome
    }

    pub(crate) fn named(self) -> Vec<(&'static str, u64)> {
        let mut named = vec![
            ("tasks", self.tasks),
            ("steals", self.steals),
            ("failed_steals", self.failed_steals),
        ];
        if self.messages > 0 {
            named.extend([
                ("remote_steals", self.remote_steals),
                ("messages", self.messages),
            ]);
        }
        named
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.tasks += other.tasks;
        self.steals += other.steals;
        self.failed_steals += other.failed_steals;
        self.remote_steals += other.remote_steals;
        self.messages += other.messages;
    }
}

/// What the workers share.
pub(crate) struct Team<W> {
    mailboxes: Vec<CachePadded<Mailbox<W>>>,
    first: Mutex<Option<W>>,
    /// How many pieces of work are unfinished. A victim adds one before it hands a piece over, so
    /// this is 0 only at the end. A team whose work comes from outside does not go by it.
    busy: CachePadded<AtomicUsize>,
    is_over: AtomicBool,
}

impl<W> Team<W> {
    pub(crate) fn new(workers: usize, first: Option<W>) -> Self {
        Self {
            mailboxes: Vec::from_iter((0..workers).map(|_| CachePadded::default())),
            first: Mutex::new(first),
            busy: CachePadded::new(AtomicUsize::new(1)),
            is_over: AtomicBool::new(false),
        }
    }

    /// Makes every worker attend at its next node.
    pub(crate) fn ring(&self) {
        (self.mailboxes.iter()).for_each(|mailbox| mailbox.alarm.store(0, SeqCst));
    }
}

struct Mailbox<W> {
    /// The node count at which the owner next attends to its mail. A thief sets it to 0.
    alarm: AtomicU64,
    /// [`IDLE`], [`BUSY`], or the number of the thief who waits for an answer.
    request: AtomicUsize,
    /// Whether the owner's own request has been answered. A refusal leaves `gift` empty.
    is_answered: AtomicBool,
    gift: Mutex<Option<W>>,
}

const IDLE: usize = usize::MAX;
const BUSY: usize = usize::MAX - 1;

impl<W> Default for Mailbox<W> {
    fn default() -> Self {
        Self {
            alarm: AtomicU64::new(0),
            request: AtomicUsize::new(IDLE),
            is_answered: AtomicBool::new(false),
            gift: Mutex::new(None),
        }
    }
}

/// One worker of a [`search`]. The `nodes` that its methods take are all that it has searched so far.
pub struct Worker<'a, W> {
    context: &'a Context,
    pace: Pace,
    team: &'a Team<W>,
    own: &'a Mailbox<W>,
    index: usize,
    polls: Polls,
    reported: u64,
    span: Option<OpenSpan<'a>>,
    /// Picks victims.
    random: Random,
    counters: Counters,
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
        Self {
            context,
            pace,
            team,
            own: &team.mailboxes[index],
            index,
            polls: Polls::new(pace, context),
            reported: 0,
            span: None,
            random: Random::new(seed as u64),
            counters: Counters::default(),
        }
    }

    /// The worker's number, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Ends the present piece of work, and waits for another. `None` means that the search is over.
    pub fn next_work(&mut self, nodes: u64) -> Option<W> {
        if self.end_piece(nodes) && self.team.busy.fetch_sub(1, SeqCst) == 1 {
            self.stop_all();
        }
        let work = take(&self.team.first).or_else(|| self.steal_unless(&mut || false))?;
        self.begin_piece(nodes);
        Some(work)
    }

    /// Closes the mailbox, and says whether the worker had a piece of work.
    pub(crate) fn end_piece(&mut self, nodes: u64) -> bool {
        self.report(nodes);
        self.span = None;
        let thief = self.own.request.swap(IDLE, SeqCst);
        if thief < BUSY {
            self.answer(thief, None);
        }
        thief != IDLE
    }

    pub(crate) fn begin_piece(&mut self, nodes: u64) {
        self.counters.tasks += 1;
        self.span = self.context.open_span("search", None);
        self.own.alarm.store(nodes + self.polls.interval(), SeqCst);
        self.own.request.store(BUSY, SeqCst);
    }

    /// Whether it is time to [`attend`](Self::attend). Ask at every node: it is one load.
    #[inline(always)]
    pub fn is_due(&self, nodes: u64) -> bool {
        nodes >= self.own.alarm.load(Relaxed)
    }

    /// Answers a waiting thief, if there is one, and returns whether the search goes on.
    ///
    /// `split` takes about half of the worker's unexplored work off its stack, or returns `None`.
    /// It must leave the worker something, or two workers could pass one node back and forth.
    #[cold]
    pub fn attend(&mut self, nodes: u64, split: impl FnOnce() -> Option<W>) -> bool {
        if self.poll(nodes) {
            let thief = self.own.request.load(SeqCst);
            let is_cancelled = self.context.cancel().is_raised();
            self.answer(thief, if is_cancelled { None } else { split() });
            self.own.request.store(BUSY, SeqCst);
        }
        !self.is_over()
    }

    /// Reports the nodes, sets the next alarm, and says whether a thief is waiting.
    pub(crate) fn poll(&mut self, nodes: u64) -> bool {
        self.report(nodes);
        // A thief writes its request before the alarm, so one of the two is seen.
        (self.own.alarm).store(nodes + self.polls.next_interval(), SeqCst);
        self.own.request.load(SeqCst) < BUSY
    }

    /// The node count at which the worker is next due.
    pub(crate) fn alarm(&self) -> u64 {
        self.own.alarm.load(Relaxed)
    }

    /// The nodes that it has reported.
    pub(crate) fn nodes(&self) -> u64 {
        self.reported
    }

    pub(crate) fn take_counters(&mut self) -> Counters {
        std::mem::take(&mut self.counters)
    }

    /// Ends the search for all workers, as when one has found what all were looking for.
    pub fn stop_all(&self) {
        self.team.is_over.store(true, SeqCst);
    }

    fn is_over(&self) -> bool {
        self.team.is_over.load(Relaxed) || self.context.cancel().is_raised()
    }

    fn report(&mut self, nodes: u64) {
        self.context.spend(nodes.saturating_sub(self.reported));
        self.reported = nodes;
    }

    fn charge(&self, nanoseconds: u64) {
        if self.context.is_simulated() {
            self.context.spend_overhead(self.pace.nodes_in(nanoseconds));
        }
    }

    fn answer(&self, thief: usize, gift: Option<W>) {
        let mailbox = &self.team.mailboxes[thief];
        if gift.is_some() {
            self.team.busy.fetch_add(1, SeqCst);
            *mailbox.gift.lock().unwrap_or_else(PoisonError::into_inner) = gift;
            self.charge(REQUEST_NANOSECONDS + HANDOVER_NANOSECONDS);
        } else {
            self.charge(REQUEST_NANOSECONDS);
        }
        mailbox.is_answered.store(true, SeqCst);
    }

    /// Steals a piece of work, unless the search ends or there is other news first.
    pub(crate) fn steal_unless(&mut self, has_news: &mut dyn FnMut() -> bool) -> Option<W> {
        let (context, own) = (self.context, self.own);
        let mut backoff = 0;
        while !self.is_over() {
            let (mut looks, mut is_called_away) = (0, false);
            let has_asked = || {
                looks += 1;
                is_called_away = has_news();
                is_called_away || self.is_over() || (looks > backoff && self.ask_someone())
            };
            context.wait_until(has_asked).ok()?;
            if is_called_away || self.is_over() {
                break;
            }
            self.charge(REQUEST_NANOSECONDS);
            let is_answered = || own.is_answered.load(SeqCst) || self.is_over();
            context.wait_until(is_answered).ok()?;
            own.is_answered.store(false, SeqCst);
            if let Some(work) = take(&own.gift).filter(|_| !self.is_over()) {
                self.counters.steals += 1;
                self.charge(HANDOVER_NANOSECONDS);
                return Some(work);
            }
            self.counters.failed_steals += 1;
            backoff = (2 * backoff + 1).min(LONGEST_BACKOFF);
        }
        None
    }

    /// Leaves a request with a random other worker, if that one is busy and has none yet.
    fn ask_someone(&mut self) -> bool {
        let workers = self.team.mailboxes.len();
        let step = 1 + self.random.below(workers as u64 - 1) as usize;
        let victim = &self.team.mailboxes[(self.index + step) % workers];
        let request = &victim.request;
        let has_asked = request.load(Relaxed) == BUSY
            && (request.compare_exchange(BUSY, self.index, SeqCst, Relaxed)).is_ok();
        if has_asked {
            victim.alarm.store(0, SeqCst);
        }
        has_asked
    }
}

fn take<W>(slot: &Mutex<Option<W>>) -> Option<W> {
    slot.lock().unwrap_or_else(PoisonError::into_inner).take()
}

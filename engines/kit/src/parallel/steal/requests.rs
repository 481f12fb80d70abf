//! How a thief asks and a victim answers. The work itself passes elsewhere, so none of this depends
//! on its type.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;

use super::counters::Counters;
use crate::Context;
use crate::parallel::{Pace, Polls};
use crate::random::Random;
use crate::trace::OpenSpan;

/// What a request costs the thief, and again the victim, on the virtual clock. Both costs were
/// measured between two cores of a Zen 3, with a thief that did nothing but ask.
const REQUEST_NANOSECONDS: u64 = 300;
/// What handing work over costs each of them on top.
const HANDOVER_NANOSECONDS: u64 = 250;
/// A refused thief waits twice as long each time, up to this many looks, so that it does not slow
/// a victim who has nothing to give.
const LONGEST_BACKOFF: u32 = 32;

/// The mailboxes of a team of workers.
pub(crate) struct Mailboxes {
    all: Vec<CachePadded<Mailbox>>,
    /// How many pieces of work are unfinished. A victim adds one before it hands a piece over, so
    /// this is 0 only at the end. A team whose work comes from outside does not go by it.
    busy: CachePadded<AtomicUsize>,
    is_over: AtomicBool,
}

impl Mailboxes {
    pub(super) fn new(workers: usize) -> Self {
        let mailbox = |_| {
            CachePadded::new(Mailbox {
                alarm: AtomicU64::new(0),
                request: AtomicUsize::new(IDLE),
                answer: AtomicU8::new(UNANSWERED),
            })
        };
        Self {
            all: (0..workers).map(mailbox).collect(),
            busy: CachePadded::new(AtomicUsize::new(1)),
            is_over: AtomicBool::new(false),
        }
    }

    /// Makes every worker attend at its next node.
    pub(crate) fn ring(&self) {
        (self.all.iter()).for_each(|mailbox| mailbox.alarm.store(0, SeqCst));
    }
}

struct Mailbox {
    /// The node count at which the owner next attends to its mail. A thief sets it to 0.
    alarm: AtomicU64,
    /// [`IDLE`], [`BUSY`], or the number of the thief who waits for an answer.
    request: AtomicUsize,
    /// To the owner's own request: [`UNANSWERED`], [`REFUSED`] or [`GRANTED`].
    answer: AtomicU8,
}

const IDLE: usize = usize::MAX;
const BUSY: usize = usize::MAX - 1;

const UNANSWERED: u8 = 0;
const REFUSED: u8 = 1;
const GRANTED: u8 = 2;

/// One worker, as thief and as victim. The `nodes` that its methods take are all that it has
/// searched so far.
pub(crate) struct Member<'a> {
    context: &'a Context,
    pace: Pace,
    team: &'a Mailboxes,
    own: &'a Mailbox,
    pub(super) index: usize,
    polls: Polls,
    reported: u64,
    span: Option<OpenSpan<'a>>,
    /// Picks victims.
    random: Random,
    counters: Counters,
}

impl<'a> Member<'a> {
    pub(super) fn new(
        context: &'a Context,
        pace: Pace,
        team: &'a Mailboxes,
        index: usize,
        seed: usize,
    ) -> Self {
        Self {
            context,
            pace,
            team,
            own: &team.all[index],
            index,
            polls: Polls::new(pace, context),
            reported: 0,
            span: None,
            random: Random::new(seed as u64),
            counters: Counters::default(),
        }
    }

    /// Ends the present piece of work, and with the last one the search.
    pub(super) fn finish_piece(&mut self, nodes: u64) {
        if self.end_piece(nodes) && self.team.busy.fetch_sub(1, SeqCst) == 1 {
            self.stop_all();
        }
    }

    /// Closes the mailbox, and says whether the worker had a piece of work.
    pub(crate) fn end_piece(&mut self, nodes: u64) -> bool {
        self.report(nodes);
        self.span = None;
        let thief = self.own.request.swap(IDLE, SeqCst);
        if thief < BUSY {
            self.answer(thief, false);
        }
        thief != IDLE
    }

    pub(crate) fn begin_piece(&mut self, nodes: u64) {
        self.counters.tasks += 1;
        self.span = self.context.open_span("search", None);
        self.own.alarm.store(nodes + self.polls.interval(), SeqCst);
        self.own.request.store(BUSY, SeqCst);
    }

    /// Reports the nodes, sets the next alarm, and says whether a thief is waiting.
    pub(crate) fn poll(&mut self, nodes: u64) -> bool {
        self.report(nodes);
        // A thief writes its request before the alarm, so one of the two is seen.
        (self.own.alarm).store(nodes + self.polls.next_interval(), SeqCst);
        self.own.request.load(SeqCst) < BUSY
    }

    /// Polls, lets `give` leave work for a waiting thief with that number, and returns whether the
    /// search goes on. `give` says whether it had any.
    pub(super) fn attend(&mut self, nodes: u64, give: &mut dyn FnMut(usize) -> bool) -> bool {
        if self.poll(nodes) {
            let thief = self.own.request.load(SeqCst);
            self.answer(thief, !self.context.cancel().is_raised() && give(thief));
            self.own.request.store(BUSY, SeqCst);
        }
        !self.is_over()
    }

    /// The node count at which the worker is next due.
    #[inline(always)]
    pub(crate) fn alarm(&self) -> &AtomicU64 {
        &self.own.alarm
    }

    /// The nodes that it has reported.
    pub(crate) fn nodes(&self) -> u64 {
        self.reported
    }

    pub(crate) fn take_counters(&mut self) -> Counters {
        std::mem::take(&mut self.counters)
    }

    /// Ends the worker's part in a search on one machine, and adds its counters to `all`.
    pub(super) fn retire(self, all: &Mutex<Counters>) {
        // A worker that leaves early must not keep the others waiting for its work.
        self.stop_all();
        self.context.progress().report_nodes(self.reported);
        (all.lock().unwrap_or_else(PoisonError::into_inner)).add(self.counters);
    }

    pub(super) fn stop_all(&self) {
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

    fn answer(&self, thief: usize, is_granted: bool) {
        if is_granted {
            self.team.busy.fetch_add(1, SeqCst);
            self.charge(REQUEST_NANOSECONDS + HANDOVER_NANOSECONDS);
        } else {
            self.charge(REQUEST_NANOSECONDS);
        }
        let answer = if is_granted { GRANTED } else { REFUSED };
        self.team.all[thief].answer.store(answer, SeqCst);
    }

    /// Asks until a victim has left it work, unless the search ends or there is other news first.
    pub(super) fn steal_unless(&mut self, has_news: &mut dyn FnMut() -> bool) -> Option<()> {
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
            let is_answered = || own.answer.load(SeqCst) != UNANSWERED || self.is_over();
            context.wait_until(is_answered).ok()?;
            if own.answer.swap(UNANSWERED, SeqCst) == GRANTED && !self.is_over() {
                self.counters.steals += 1;
                self.charge(HANDOVER_NANOSECONDS);
                return Some(());
            }
            self.counters.failed_steals += 1;
            backoff = (2 * backoff + 1).min(LONGEST_BACKOFF);
        }
        None
    }

    /// Leaves a request with a random other worker, if that one is busy and has none yet.
    fn ask_someone(&mut self) -> bool {
        let workers = self.team.all.len();
        let step = 1 + self.random.below(workers as u64 - 1) as usize;
        let victim = &self.team.all[(self.index + step) % workers];
        let request = &victim.request;
        let has_asked = request.load(Relaxed) == BUSY
            && (request.compare_exchange(BUSY, self.index, SeqCst, Relaxed)).is_ok();
        if has_asked {
            victim.alarm.store(0, SeqCst);
        }
        has_asked
    }
}

//! One machine in one stage: its protocol, behind a lock, and its connection.
//!
//! No thread is set aside for messages. Whichever worker polls next looks for them, so they wait for
//! microseconds, and the same code runs on the virtual clock.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crossbeam_utils::CachePadded;

use super::clock::Clock;
use super::incumbent::Incumbent;
use super::leader::Leader;
use super::message::{Cause, LEADER, Message};
use super::protocol::Protocol;
use super::ranks::Ranks;
use super::wire;
use crate::{Cancel, Context, Refusal, Value};

/// What a look for messages costs on the virtual clock, if it finds none.
const LOOK_NANOSECONDS: u64 = 100;
/// Busy workers leave this many times the cost of a look between two, whatever the network.
const INTERVAL_OVER_LOOK: u64 = 50;
/// A look that took longer than this was interrupted by the system.
const LONGEST_LOOK_NANOSECONDS: u64 = 4_000;

/// What all machines in this process have in common.
pub(super) struct Surroundings<'a> {
    pub context: &'a Context,
    /// The workers go on when the run is cancelled, until its work is saved. This flag ends them.
    pub failure: &'a Cancel,
    pub clock: Clock,
    pub key: u32,
    /// What is claimed for the whole stage. It stands in for a bound that is not finite.
    pub root_bound: Option<Value>,
    /// Makes the workers of a machine attend to their mail.
    pub ring: &'a (dyn Fn(usize) + Sync),
}

pub(super) struct Machine<'a> {
    pub surroundings: &'a Surroundings<'a>,
    pub incumbent: Incumbent<'a>,
    pub signals: CachePadded<Signals>,
    index: usize,
    /// `None` for a machine alone.
    ranks: Option<Ranks>,
    state: Mutex<(Protocol, Option<Leader>)>,
    /// Whether a worker has found a solution that the other machines have not been told of.
    pub has_improved: AtomicBool,
    /// The time at which it got the verdict. For the leader, that includes sending it to the others.
    pub ended: AtomicU64,
    last_look: AtomicU64,
    look_cost: AtomicU64,
}

/// The protocol's state, as far as workers need it without the lock.
#[derive(Default)]
pub(super) struct Signals {
    pub collections: AtomicU64,
    pub arrivals: AtomicU64,
    pub has_work: AtomicBool,
    pub is_pausing: AtomicBool,
    pub is_over: AtomicBool,
}

type State<'s> = MutexGuard<'s, (Protocol, Option<Leader>)>;

impl<'a> Machine<'a> {
    pub(super) fn new(
        surroundings: &'a Surroundings<'a>,
        ranks: Option<Ranks>,
        incumbent: Incumbent<'a>,
        protocol: Protocol,
        leader: Option<Leader>,
    ) -> Self {
        Self {
            surroundings,
            has_improved: AtomicBool::new(incumbent.solution().is_some()),
            incumbent,
            signals: CachePadded::default(),
            index: ranks.as_ref().map_or(LEADER, Ranks::rank),
            ranks,
            state: Mutex::new((protocol, leader)),
            ended: AtomicU64::new(0),
            last_look: AtomicU64::new(0),
            look_cost: AtomicU64::new(LOOK_NANOSECONDS),
        }
    }

    /// Makes a `change`, and sends the messages that follow from it.
    pub(super) fn update<R>(&self, change: impl FnOnce(&mut Protocol) -> R) -> R {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        // The leader must get a solution before it hears that the work which held it is done.
        self.announce(&mut state.0);
        let result = change(&mut state.0);
        self.settle(state);
        result
    }

    /// Takes in the messages that have arrived, unless someone has just done so.
    pub(super) fn look(&self, is_idle: bool) {
        let Surroundings { context, clock, .. } = self.surroundings;
        let (now, cost) = (clock.now(), self.look_cost.load(Relaxed));
        let interval = cost * if is_idle { 2 } else { INTERVAL_OVER_LOOK };
        if now < self.last_look.load(Relaxed) + interval || self.has_failed() {
            return;
        }
        let Ok(mut state) = self.state.try_lock() else {
            return;
        };
        self.last_look.store(now, Relaxed);
        self.announce(&mut state.0);
        if context.cancel().is_raised() {
            state.0.stop(Cause::Cancelled);
        }
        if !self.receive(&mut state) && !context.is_simulated() {
            let cost = (clock.now() - now).min(LONGEST_LOOK_NANOSECONDS);
            self.look_cost.store(cost, Relaxed);
        }
        self.settle(state);
    }

    /// Whether the search was abandoned, or a worker has panicked. Work may then be lost, so the
    /// machine must say nothing more.
    pub(super) fn has_failed(&self) -> bool {
        let Surroundings {
            context, failure, ..
        } = self.surroundings;
        if context.cancel().is_halted() {
            failure.raise();
        }
        failure.is_raised()
    }

    fn announce(&self, protocol: &mut Protocol) {
        if let Some(ranks) = &self.ranks
            && self.has_improved.swap(false, SeqCst)
            && let Some(solution) = self.incumbent.solution()
        {
            let others = (1..ranks.count()).filter(|&other| other != self.index);
            let score = solution.score;
            if self.index != LEADER {
                protocol.outbox.push((LEADER, Message::Solution(solution)));
            }
            (protocol.outbox).extend(others.map(|other| (other, Message::Score(score))));
        }
    }

    /// Returns whether there was any message.
    fn receive(&self, state: &mut State<'_>) -> bool {
        let Some(mut port) = self.ranks.as_ref().map(Ranks::port) else {
            return false;
        };
        let mut has_heard = false;
        while let Some((from, envelope)) = port.receive() {
            has_heard = true;
            if envelope.key.is_some_and(|key| key != self.surroundings.key) {
                self.surroundings.context.abandon(Refusal::new(format!(
                    "ranks {from} and {} have set the search up differently; a tree's first \
                     solution, and all of an engine's set-up, must be the same in every run",
                    self.index
                )));
                break;
            }
            self.deliver(state, from, envelope.message);
        }
        has_heard
    }

    fn deliver(&self, state: &mut State<'_>, from: usize, message: Message) {
        let (protocol, leader) = &mut **state;
        match (message, leader) {
            (Message::Score(score), _) => _ = self.incumbent.score.fetch_max(score, Relaxed),
            (Message::Solution(solution), _) => _ = self.incumbent.offer(solution),
            (Message::Report(report), Some(leader)) => leader.hear(from, report),
            (message, _) => protocol.hear(from, message),
        }
    }

    /// Takes all steps that are due, tells the workers, and frees the lock.
    fn settle(&self, mut state: State<'_>) {
        let Surroundings { clock, key, .. } = self.surroundings;
        while !self.has_failed() {
            let (protocol, leader) = &mut *state;
            let now = clock.now();
            protocol.step(now);
            if let Some(leader) = leader {
                leader.step(now, &self.incumbent, &mut protocol.outbox);
            }
            if protocol.outbox.is_empty() {
                break;
            }
            for (to, message) in std::mem::take(&mut protocol.outbox) {
                match self.ranks.as_ref().filter(|_| to != self.index) {
                    Some(ranks) => {
                        state.0.effort.counters.messages += 1;
                        ranks.port().send(to, Some(*key), message);
                    }
                    None => self.deliver(&mut state, to, message),
                }
            }
        }
        self.signal(&state.0);
    }

    fn signal(&self, protocol: &Protocol) {
        // Writing only what has changed leaves the workers their copies of the cache line.
        let set = |signal: &AtomicBool, new| {
            signal.load(SeqCst) != new && signal.swap(new, SeqCst) != new
        };
        let count =
            |signal: &AtomicU64, new| signal.load(SeqCst) != new && signal.swap(new, SeqCst) != new;
        let signals = &self.signals;
        set(&signals.has_work, protocol.has_work());
        count(&signals.arrivals, protocol.arrivals);
        if set(&signals.is_over, protocol.verdict.is_some()) {
            let time = self.surroundings.clock.now() + self.take_handling_time();
            self.ended.store(time, Relaxed);
        }
        if set(&signals.is_pausing, protocol.is_pausing())
            | count(&signals.collections, protocol.collections)
        {
            (self.surroundings.ring)(self.index);
        }
    }

    /// On the virtual clock, the time that the messages since the last call took to handle. Nobody
    /// else looks for messages until it has passed.
    pub(super) fn take_handling_time(&self) -> u64 {
        let is_simulated = self.surroundings.context.is_simulated();
        let Some(ranks) = self.ranks.as_ref().filter(|_| is_simulated) else {
            return 0;
        };
        let time = wire::handling_time(std::mem::take(&mut ranks.port().bytes));
        if time > 0 {
            (self.last_look).fetch_max(self.surroundings.clock.now() + time, Relaxed);
        }
        time
    }
}

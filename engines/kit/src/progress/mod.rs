//! How far a run is: its steps, its best value and its bound.

mod claim;
mod record;

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Goal, Stopped, Unsolved, Value};
pub use claim::Claim;
pub use record::Improvement;
use record::Record;

/// How far a run is. Engines write it and a display polls it. Clones share it.
///
/// The reports of values and bounds count only while a [`Job`](crate::Job) runs an engine that says
/// that it [`optimises`](crate::Description::optimises).
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    status: Mutex<String>,
    nodes: AtomicU64,
    is_recording: AtomicBool,
    /// Spares a search without a goal the lock, which a tiny one would notice.
    has_record: AtomicBool,
    record: Mutex<Option<Record>>,
}

impl Progress {
    /// Begins work of `total` steps.
    pub fn begin(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Marks `steps` more as done.
    #[inline]
    pub fn advance(&self, steps: u64) {
        self.0.done.fetch_add(steps, Relaxed);
    }

    /// The steps done, and their total.
    pub fn steps(&self) -> (u64, u64) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    /// Says in a few words what the engine is doing.
    pub fn set_status(&self, status: String) {
        *self.0.status.lock().unwrap_or_else(PoisonError::into_inner) = status;
    }

    /// The latest status, or an empty string.
    pub fn status(&self) -> String {
        self.0
            .status
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Reports a solution. If the search is stopped, its result has the best of these. `witness`
    /// must be of the problem's type for witnesses.
    pub fn report_best<W: Send + 'static>(&self, value: impl Into<Value>, witness: W) {
        if self.is_recording() {
            self.keep(value.into(), Box::new(witness));
        }
    }

    fn keep(&self, value: Value, witness: Box<dyn Any + Send>) {
        self.read(|record| {
            record.improve(value);
            record.keep(value, witness);
        });
    }

    /// Reports the value of a solution whose witness comes later.
    pub(crate) fn report_value(&self, value: Value) {
        self.record(|record| record.improve(value));
    }

    /// Reports that no solution beyond `bound` is left to find. Workers that each have a part of
    /// the open work use a [`Claim`] instead.
    #[inline]
    pub fn report_bound(&self, bound: impl Into<Value>) {
        if self.is_recording() {
            self.tighten(bound.into());
        }
    }

    fn tighten(&self, bound: Value) {
        self.read(|record| record.tighten(bound));
    }

    /// Adds to the nodes that a stopped search is said to have visited. The trees, `steal` and
    /// `tasks` do this by themselves.
    #[inline]
    pub fn report_nodes(&self, nodes: u64) {
        self.0.nodes.fetch_add(nodes, Relaxed);
    }

    #[inline]
    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    /// The best value and the bound of the latest search.
    pub fn latest(&self) -> Improvement {
        self.read(|record| record.latest())
    }

    /// Each change of the best value or the bound in the latest search.
    pub fn improvements(&self) -> Vec<Improvement> {
        self.read(|record| record.improvements.clone())
    }

    /// Forgets the last search, and records one with this `goal` until [`end_search`](Self::end_search).
    pub(crate) fn start_search(&self, goal: Option<Goal>) {
        self.0.nodes.store(0, Relaxed);
        if goal.is_some() || self.0.has_record.load(Relaxed) {
            self.replace_record(goal);
        }
    }

    #[cold]
    fn replace_record(&self, goal: Option<Goal>) {
        *self.0.record.lock().unwrap_or_else(PoisonError::into_inner) = goal.map(Record::new);
        self.0.has_record.store(goal.is_some(), Relaxed);
        self.0.is_recording.store(goal.is_some(), Relaxed);
    }

    #[inline]
    pub(crate) fn end_search(&self) {
        self.0.is_recording.store(false, Relaxed);
    }

    /// What the search knew when it ended for this `cause`.
    pub(crate) fn stopped(&self, cause: Unsolved) -> Stopped<Box<dyn Any + Send>> {
        Stopped {
            cause,
            best: self.read(|record| record.solution.take()),
            bound: self.latest().bound,
            nodes: Some(self.nodes()).filter(|&nodes| nodes > 0 || self.is_recording()),
        }
    }

    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.0.is_recording.load(Relaxed)
    }

    #[inline]
    fn record(&self, change: impl FnOnce(&mut Record)) {
        if self.is_recording() {
            self.read(change);
        }
    }

    fn read<R: Default>(&self, look: impl FnOnce(&mut Record) -> R) -> R {
        let mut record = self.0.record.lock().unwrap_or_else(PoisonError::into_inner);
        record.as_mut().map(look).unwrap_or_default()
    }
}

//! What an engine is lent for a run: threads, cancellation, progress and tracing.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Ledger, Refusal, Trace};

/// The most threads that a context may have.
pub const MAX_THREADS: usize = 1024;

/// Searches recurse about sixty plies, with move lists on the stack.
const STACK_BYTES: usize = 8 << 20;

/// The surroundings of a run. Clones share everything.
#[derive(Clone, Debug)]
pub struct Context {
    pool: Arc<ThreadPool>,
    cancel: Cancel,
    progress: Progress,
    trace: Option<Trace>,
    ledger: Option<Arc<dyn Ledger>>,
}

impl Context {
    /// Starts `threads` workers.
    ///
    /// # Errors
    /// The count is 0 or above [`MAX_THREADS`], or the system cannot start that many.
    pub fn new(threads: usize) -> Result<Self, Refusal> {
        if !(1..=MAX_THREADS).contains(&threads) {
            let reason = format!("cannot run on {threads} threads; use 1 to {MAX_THREADS}");
            return Err(Refusal::new(reason));
        }
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Refusal::new(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self {
            pool: Arc::new(pool),
            cancel: Cancel::default(),
            progress: Progress::default(),
            trace: None,
            ledger: None,
        })
    }

    /// The same workers, stopped by `cancel` instead.
    pub fn with_cancel(&self, cancel: Cancel) -> Self {
        Self {
            cancel,
            ..self.clone()
        }
    }

    /// The same workers, recording what they do in `trace`.
    pub fn with_trace(&self, trace: Trace) -> Self {
        Self {
            trace: Some(trace),
            ..self.clone()
        }
    }

    /// The same workers, doing only those tasks of a divisible count that `ledger` asks for.
    pub fn with_ledger(&self, ledger: Arc<dyn Ledger>) -> Self {
        Self {
            ledger: Some(ledger),
            ..self.clone()
        }
    }

    pub(crate) fn ledger(&self) -> Option<&dyn Ledger> {
        self.ledger.as_deref()
    }

    /// How many workers there are.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The workers. Parallel engines run in this pool and no other.
    pub fn pool(&self) -> &ThreadPool {
        &self.pool
    }

    /// The flag that stops the run.
    #[inline]
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// Where long runs say how far they are.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Runs `work`, and records it as a [`Span`](crate::Span) if the run is traced. `task` numbers
    /// work that is independent of all other work.
    #[inline]
    pub fn span<R>(
        &self,
        activity: &'static str,
        task: Option<u64>,
        work: impl FnOnce() -> R,
    ) -> R {
        let _open = self.trace.as_ref().map(|trace| trace.open(activity, task));
        work()
    }
}

/// A flag that any thread may raise to stop a run. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the run to stop.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the run was asked to stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// For `cancel.check()?` in a search.
    ///
    /// # Errors
    /// The flag is raised.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_raised() {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }
}

/// The result of work that was stopped. It carries no value, so none can be stored by mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

/// How far a run is. Engines write it and a display polls it. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    status: Mutex<String>,
}

impl Progress {
    /// Begins work of `total` steps.
    pub fn begin(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Marks `steps` more as done.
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
}

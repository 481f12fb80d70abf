//! The workers, cancellation flag, progress counter and trace that an engine gets for a run.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cluster::setting::Cluster;
use crate::idle::{IdleClock, poll_until};
use crate::simulation::Simulation;
use crate::trace::OpenSpan;
use crate::{Cancel, Cancelled, Ledger, Progress, Refusal, Trace, Unsolved};

/// The most workers that a context may have, real or simulated.
pub const MAX_THREADS: usize = 1024;

/// Searches recurse about sixty plies, with move lists on the stack.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The workers of a run, and the means to stop and watch them. Clones share everything.
///
/// A context serves one parallel search at a time. A search takes all its workers, so a second one
/// that is started meanwhile, on this context or a clone, waits until the first ends. Searches that
/// must run side by side each need a context from [`new`](Self::new).
///
/// An engine that starts its workers with [`broadcast`](Self::broadcast), reports their nodes with
/// [`spend`](Self::spend) and waits only in [`wait_until`](Self::wait_until) also runs on
/// [`simulated`](Self::simulated) workers. All of [`parallel`](crate::parallel) works that way.
#[derive(Clone, Debug)]
pub struct Context {
    pool: Arc<ThreadPool>,
    idle: Arc<IdleClock>,
    stack_budget: Arc<Budget>,
    cancel: Cancel,
    progress: Progress,
    trace: Option<Trace>,
    ledger: Option<Arc<dyn Ledger>>,
    cluster: Option<Arc<Cluster>>,
    simulation: Option<Arc<Simulation>>,
    is_watched: bool,
    seed: u64,
}

/// What the workers' stacks have drawn through their [`Quota`](crate::parallel::Quota)s.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    pub drawn: AtomicUsize,
    /// Whether a worker is growing beyond the budget.
    pub is_exceeded: AtomicBool,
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
            idle: Arc::default(),
            stack_budget: Arc::default(),
            cancel: Cancel::default(),
            progress: Progress::default(),
            trace: None,
            ledger: None,
            cluster: None,
            simulation: None,
            is_watched: false,
            seed: 0,
        })
    }

    /// Simulates `workers` workers on one thread. Each runs the engine's real code, but only while
    /// its clock, which counts nodes, is the lowest. So a run repeats exactly, on any machine, and
    /// its outcome has a [`Schedule`](crate::Schedule).
    ///
    /// A `seed` shuffles the turns a little, which gives tests other interleavings.
    ///
    /// # Errors
    /// The count is 0 or above [`MAX_THREADS`].
    pub fn simulated(workers: usize, seed: Option<u64>) -> Result<Self, Refusal> {
        if !(1..=MAX_THREADS).contains(&workers) {
            let reason = format!("cannot simulate {workers} workers; use 1 to {MAX_THREADS}");
            return Err(Refusal::new(reason));
        }
        Ok(Self {
            simulation: Some(Arc::new(Simulation::new(workers, seed, STACK_BYTES))),
            ..Self::new(1)?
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

    /// The same workers, as a part of `cluster`, for one run of a
    /// [`distributed`](crate::Description::distributed) engine.
    pub fn with_cluster(&self, cluster: Cluster) -> Self {
        Self {
            cluster: Some(Arc::new(cluster)),
            ..self.clone()
        }
    }

    /// The same workers, for a search that someone follows or may stop at any moment. They read the
    /// clock now and then, to keep the bound up to date and to stop in time however slow the nodes
    /// are. Simulated workers never do, so that they repeat.
    pub fn watched(&self) -> Self {
        Self {
            is_watched: !self.is_simulated(),
            ..self.clone()
        }
    }

    /// The same workers, with another [`seed`](Self::seed).
    pub fn with_seed(&self, seed: u64) -> Self {
        Self {
            seed,
            ..self.clone()
        }
    }

    /// The seed for an engine's random choices. It is 0 unless the run was given one.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// The same workers, for set-up that belongs in no trace, ledger or cluster.
    pub(crate) fn unrecorded(&self) -> Self {
        Self {
            trace: None,
            ledger: None,
            cluster: None,
            ..self.clone()
        }
    }

    #[inline]
    pub(crate) fn ledger(&self) -> Option<&dyn Ledger> {
        self.ledger.as_deref()
    }

    #[inline]
    pub(crate) fn cluster(&self) -> Option<&Arc<Cluster>> {
        self.cluster.as_ref()
    }

    pub(crate) fn shared_simulation(&self) -> Option<Arc<Simulation>> {
        self.simulation.clone()
    }

    #[inline]
    pub(crate) fn simulation(&self) -> Option<&Simulation> {
        self.simulation.as_deref()
    }

    #[inline]
    pub(crate) fn stack_budget(&self) -> &Budget {
        &self.stack_budget
    }

    /// Whether the workers are [`simulated`](Self::simulated).
    #[inline]
    pub fn is_simulated(&self) -> bool {
        self.simulation.is_some()
    }

    /// How many workers there are.
    #[inline]
    pub fn threads(&self) -> usize {
        let real = || self.pool.current_num_threads();
        self.simulation().map_or_else(real, Simulation::workers)
    }

    /// The workers, as a rayon pool. Parallel engines run on these threads and no others.
    ///
    /// rayon schedules the pool's work itself, so a simulated search that asks for it is stopped.
    pub fn pool(&self) -> &ThreadPool {
        if self.simulation().is_some_and(Simulation::is_solving) {
            let reason =
                "it leaves the sharing of work to rayon, which the virtual clock cannot see";
            self.cancel
                .halt(Unsolved::NotSimulated(Refusal::new(reason)));
        }
        &self.pool
    }

    /// Runs `work` once on every worker, with the worker's number, and returns the results in that
    /// order. `work` must not broadcast again, and simulated workers share their thread-locals.
    ///
    /// # Panics
    /// If `work` does. The other workers are cancelled first, so that none waits for ever.
    pub fn broadcast<R: Send>(&self, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let results = Vec::from_iter((0..self.threads()).map(|_| Mutex::new(None)));
        self.on_every_worker(&|worker| {
            let result = work(worker);
            *results[worker]
                .lock()
                .unwrap_or_else(PoisonError::into_inner) = Some(result);
        });
        let mut all = Vec::with_capacity(results.len());
        for result in results {
            all.extend(result.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        all
    }

    /// The body of [`broadcast`](Self::broadcast). It is not generic, so it is compiled only once.
    fn on_every_worker(&self, work: &(dyn Fn(usize) + Sync)) {
        let guarded = |worker: usize| self.cancel.halt_on_panic(|| work(worker));
        self.recovering(|| match self.simulation() {
            Some(simulation) => simulation.broadcast(&guarded),
            // Waking a thread takes longer than a tiny search does.
            None if self.threads() == 1 && self.cluster.is_none() => work(0),
            None => self.idle.broadcasts.time(|| {
                (self.pool).broadcast(|worker| self.idle.workers.time(|| guarded(worker.index())));
            }),
        });
    }

    /// The total time that real workers were idle since the last call. `elapsed` is how long the
    /// searches in that period took. It is `None` unless one of them used
    /// [`broadcast`](Self::broadcast) on several threads, or in a cluster.
    pub fn take_idle_time(&self, elapsed: Duration) -> Option<Duration> {
        self.idle.take(self.threads(), elapsed)
    }

    /// Runs `work`, and leaves the context fit for another search even if a panic cancelled it.
    pub(crate) fn recovering<R>(&self, work: impl FnOnce() -> R) -> R {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.cancel.take_halt();
            resume_unwind(panic)
        })
    }

    /// Reports that this worker has searched `nodes` more nodes. Call it every few microseconds,
    /// where the search looks for cancellation, and hold no lock: a simulated worker gives way to
    /// the others here. On real threads it does nothing.
    #[inline]
    pub fn spend(&self, nodes: u64) {
        if let Some(simulation) = self.simulation() {
            simulation.spend(nodes, 0);
        }
    }

    /// As [`spend`](Self::spend), for a steal or a split that takes as long as `nodes` nodes.
    #[inline]
    pub fn spend_overhead(&self, nodes: u64) {
        if let Some(simulation) = self.simulation() {
            simulation.spend(0, nodes);
        }
    }

    /// Waits, idle, until another worker makes `ready` true. Hold no lock while waiting.
    ///
    /// # Errors
    /// The run was cancelled first.
    pub fn wait_until(&self, mut ready: impl FnMut() -> bool) -> Result<(), Cancelled> {
        if ready() {
            return Ok(());
        }
        self.wait(&mut ready)
    }

    fn wait(&self, ready: &mut dyn FnMut() -> bool) -> Result<(), Cancelled> {
        let mut is_ready = false;
        let is_over = || {
            is_ready = ready();
            is_ready || self.cancel.is_raised()
        };
        match self.simulation() {
            None => self.idle.waits.time(|| poll_until(is_over)),
            Some(simulation) => {
                if simulation.wait_until(is_over).is_err() {
                    self.abandon(Refusal::new("deadlock: every worker waits for another"));
                }
            }
        }
        is_ready.then_some(()).ok_or(Cancelled)
    }

    /// Ends a search that cannot be finished, such as one of a tree that never ends. Every worker
    /// finds the run cancelled, and [`Stopped::cause`](crate::Stopped::cause) has the `reason`.
    pub fn abandon(&self, reason: Refusal) -> Cancelled {
        self.cancel.halt(Unsolved::Abandoned(reason));
        Cancelled
    }

    /// Why a search that was run without a [`Job`](crate::Job) returned [`Cancelled`]. If it was
    /// abandoned, this also makes the context fit for the next search.
    pub fn why_stopped(&self) -> Unsolved {
        self.cancel.take_halt().unwrap_or(Unsolved::Cancelled)
    }

    /// The flag that stops the run.
    #[inline]
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// Where long runs say how far they are.
    #[inline]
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
        let _open = self.open_span(activity, task);
        work()
    }

    /// Begins a span that ends when it is dropped.
    #[inline]
    pub(crate) fn open_span(
        &self,
        activity: &'static str,
        task: Option<u64>,
    ) -> Option<OpenSpan<'_>> {
        let trace = self.trace.as_ref()?;
        Some(trace.open(activity, task, self.simulation()))
    }
}

//! The forks of `fork-join`. They take trait objects, so that rayon's code is not compiled for each tree.

use std::cell::Cell;
use std::ops::Add;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::FnContext;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::effort::Effort;
use super::patience::Patience;
use super::search::Totals;
use crate::context::STACK_BYTES;
use crate::{Claim, Context};

/// All threads together use at most this much of their stacks for forks, however many they are.
const FORK_STACK_BYTES: usize = 256 << 20;

/// A part of the search, which is run once.
type Branch<'a> = dyn FnMut() -> Totals + Send + 'a;

/// What the workers share, whatever the tree.
pub(super) struct Forks<'a> {
    pub context: &'a Context,
    pub is_over: AtomicBool,
    /// How much of its stack a thread may use for forks.
    stack_bytes: usize,
    steals: AtomicU64,
    /// It begins when the first worker leaves open nodes behind.
    patience: OnceLock<Patience>,
    /// Whether open nodes were left without a claim, so that only the root's covers them.
    is_unbounded: AtomicBool,
}

impl Forks<'_> {
    /// Runs the search of the `root`, which the `claim` covers, in the context's pool.
    pub(super) fn run(
        context: &Context,
        mut claim: Claim,
        root: &(dyn Fn(&Forks<'_>) -> Totals + Sync),
    ) -> Effort {
        let forks = Forks {
            context,
            is_over: AtomicBool::new(false),
            stack_bytes: (FORK_STACK_BYTES / context.threads()).min(STACK_BYTES / 2),
            steals: AtomicU64::new(0),
            patience: OnceLock::new(),
            is_unbounded: AtomicBool::new(false),
        };
        let pool = context.pool();
        let totals = context.recovering(|| pool.install(|| forks.task(|| root(&forks))));
        if !forks.is_unbounded.into_inner() {
            claim.finish();
        }
        let steals = forks.steals.into_inner();
        Effort::new(&[totals], &[("tasks", steals + 1), ("steals", steals)])
    }

    /// Searches `below` a node, while a thief may take what lies `beside` it.
    pub(super) fn join(&self, below: &mut Branch<'_>, beside: &mut Branch<'_>) -> Totals {
        let is_stolen = AtomicBool::new(false);
        let ((below, _wait), beside) = rayon::join_context(
            |_| {
                let below = self.context.cancel().halt_on_panic(below);
                // From here until the thief is done, this worker is idle unless it steals in turn.
                let wait = || self.context.open_span("wait", None).map(Box::new);
                (below, is_stolen.load(Relaxed).then(wait).flatten())
            },
            |job: FnContext| {
                if !job.migrated() {
                    return beside();
                }
                is_stolen.store(true, Relaxed);
                self.steals.fetch_add(1, Relaxed);
                self.task(beside)
            },
        );
        below + beside
    }

    /// Has every worker that is free call `next` until it gives nothing. `next` passes each subtree
    /// that it takes to the function that it gets.
    pub(super) fn drain(&self, next: &(dyn Fn(&RunBranch<'_>) -> Option<Totals> + Sync)) -> Totals {
        let home = rayon::current_thread_index();
        let run = |branch: &mut Branch<'_>| {
            if rayon::current_thread_index() == home {
                return self.context.cancel().halt_on_panic(branch);
            }
            self.steals.fetch_add(1, Relaxed);
            self.task(branch)
        };
        let drain = |_: usize| std::iter::from_fn(|| next(&run)).fold(Totals::NONE, Add::add);
        let workers = (0..rayon::current_num_threads()).into_par_iter();
        workers.map(drain).reduce(|| Totals::NONE, Add::add)
    }

    /// Runs work that has just arrived on this thread.
    fn task(&self, work: impl FnOnce() -> Totals) -> Totals {
        let _span = self.context.open_span("search", None);
        self.context.cancel().halt_on_panic(work)
    }

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.is_over.load(Relaxed) || self.context.cancel().is_raised()
    }

    #[inline]
    pub(super) fn stop_all(&self) {
        self.is_over.store(true, Relaxed);
    }

    /// Whether this thread has yet to use up its share of stack.
    #[inline]
    pub(super) fn may_fork(&self) -> bool {
        stack_used() < self.stack_bytes
    }

    /// Whether there is still time to claim an open node. If not, the root's claim stands for it.
    pub(super) fn may_claim(&self) -> bool {
        let is_spent = self.patience.get_or_init(Patience::begin).is_spent();
        if is_spent {
            self.keep_root_claim();
        }
        !is_spent
    }

    pub(super) fn keep_root_claim(&self) {
        self.is_unbounded.store(true, Relaxed);
    }
}

type RunBranch<'a> = dyn Fn(&mut Branch<'_>) -> Totals + 'a;

/// How far this thread's stack has grown since its first call here. Counting levels would not do,
/// because a worker that waits for a thief runs other jobs on top of its own.
#[inline]
fn stack_used() -> usize {
    thread_local! {
        static SHALLOWEST: Cell<usize> = const { Cell::new(0) };
    }
    let marker = 0_u8;
    let here = std::ptr::from_ref(&marker).addr();
    // Stacks grow downward on every CPU that Rust supports.
    let shallowest = SHALLOWEST.get().max(here);
    SHALLOWEST.set(shallowest);
    shallowest - here
}

//! `fork-join`: rayon's own recursion. Each node forks into its subtree and its later siblings.

use std::cell::Cell;
use std::iter::Peekable;
use std::ops::Add;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::FnContext;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::Tree;
use super::effort::Effort;
use super::search::{Node, Search, Step, Totals};
use super::stack::{Patience, Pending};
use super::walk::{serial, too_deep};
use crate::context::STACK_BYTES;
use crate::{Claim, Context};

/// Each fork nests a call, so siblings past this many are drawn from a shared iterator instead.
const MOST_NESTED_FORKS: usize = 128;

/// All threads together use at most this much of their stacks for forks, however many they are.
const FORK_STACK_BYTES: usize = 256 << 20;

pub(super) fn run<S: Search>(search: &S, context: &Context, top: Pending<Node<S>>) -> Effort {
    let forker = Forker {
        search,
        context,
        stack_bytes: (FORK_STACK_BYTES / context.threads()).min(STACK_BYTES / 2),
        is_over: AtomicBool::new(false),
        steals: AtomicU64::new(0),
        patience: OnceLock::new(),
        is_unbounded: AtomicBool::new(false),
    };
    let mut claim = search.claim(context, &top.node);
    let Pending { node, depth } = top;
    let totals = in_pool(context, &|| {
        forker.task(|| forker.subtree(node.clone(), depth))
    });
    if !forker.is_unbounded.into_inner() {
        claim.finish();
    }
    let steals = forker.steals.into_inner();
    Effort::new(&[totals], &[("tasks", steals + 1), ("steals", steals)])
}

struct Forker<'a, S> {
    search: &'a S,
    context: &'a Context,
    /// How much of its stack a thread may use for forks.
    stack_bytes: usize,
    is_over: AtomicBool,
    steals: AtomicU64,
    /// It begins when the first worker leaves open nodes behind.
    patience: OnceLock<Patience>,
    /// Whether open nodes were left without a claim, so that only the root's covers them.
    is_unbounded: AtomicBool,
}

impl<S: Search> Forker<'_, S> {
    /// Searches the subtree of one node.
    fn subtree(&self, node: Node<S>, depth: usize) -> Totals {
        let mut totals = Totals::NONE;
        match self.search.visit(&node, &mut totals) {
            Step::Descend(_) => {
                let mut children = self.search.children(node).peekable();
                if children.peek().is_some() {
                    return totals + self.below(children, depth + 1);
                }
            }
            Step::Stop => self.is_over.store(true, Relaxed),
            Step::Skip | Step::SkipSiblings => {}
        }
        totals
    }

    /// Searches the subtrees of `nodes`, which lie at `depth`, under so many `forks` among siblings.
    /// Neither a leaf nor the last sibling is worth a fork.
    fn siblings(
        &self,
        mut nodes: Peekable<impl Iterator<Item = Node<S>> + Send>,
        depth: usize,
        forks: usize,
    ) -> Totals {
        if forks == MOST_NESTED_FORKS {
            return self.many_siblings(nodes, depth);
        }
        let mut totals = Totals::NONE;
        // Visits nodes until one has children to search.
        let family = self.search.tree().enter(
            #[inline(always)]
            || {
                while !self.is_over() {
                    let node = nodes.next()?;
                    match self.search.visit(&node, &mut totals) {
                        Step::Descend(_) => {
                            let mut children = self.search.children(node).peekable();
                            if children.peek().is_some() {
                                return Some(children);
                            }
                        }
                        Step::Skip => {}
                        Step::SkipSiblings => return None,
                        Step::Stop => self.is_over.store(true, Relaxed),
                    }
                }
                self.leave(&mut nodes);
                None
            },
        );
        let Some(children) = family else {
            return totals;
        };
        if nodes.peek().is_none() {
            return totals + self.below(children, depth + 1);
        }
        let is_stolen = AtomicBool::new(false);
        let ((below, _wait), beside) = rayon::join_context(
            |_| {
                let cancel = self.context.cancel();
                let below = cancel.halt_on_panic(|| self.below(children, depth + 1));
                // From here until the thief is done, this worker is idle unless it steals in turn.
                let wait = || self.context.open_span("wait", None).map(Box::new);
                (below, is_stolen.load(Relaxed).then(wait).flatten())
            },
            |job: FnContext| {
                let beside = || self.siblings(nodes, depth, forks + 1);
                if !job.migrated() {
                    return beside();
                }
                is_stolen.store(true, Relaxed);
                self.steals.fetch_add(1, Relaxed);
                self.task(beside)
            },
        );
        totals + below + beside
    }

    fn many_siblings(&self, nodes: impl Iterator<Item = Node<S>> + Send, depth: usize) -> Totals {
        let home = rayon::current_thread_index();
        let subtree = |node: Node<S>| {
            let search = || self.subtree(node, depth);
            if rayon::current_thread_index() == home {
                return self.context.cancel().halt_on_panic(search);
            }
            self.steals.fetch_add(1, Relaxed);
            self.task(search)
        };
        let nodes = Mutex::new(nodes.fuse());
        let next = || {
            let mut nodes = nodes.lock().unwrap_or_else(PoisonError::into_inner);
            if self.is_over() {
                self.leave(&mut *nodes);
                return None;
            }
            let node = nodes.next();
            drop(nodes);
            node.map(subtree)
        };
        drain_in_parallel(&next)
    }

    /// Searches a node's `children`. Once the thread has used its share of stack, it stops forking
    /// and goes on as `serial` does.
    fn below(
        &self,
        mut children: Peekable<impl Iterator<Item = Node<S>> + Send>,
        depth: usize,
    ) -> Totals {
        if depth > S::Tree::MAX_DEPTH {
            too_deep::<S::Tree>(self.context);
            self.is_unbounded.store(true, Relaxed);
            return Totals::NONE;
        }
        if stack_used() < self.stack_bytes {
            return self.siblings(children, depth, 0);
        }
        let subtree = |node| {
            serial(
                self.search,
                self.context,
                Pending { node, depth },
                &self.is_over,
            )
        };
        let open = std::iter::from_fn(|| (!self.is_over()).then(|| children.next())?);
        let totals = open.map(subtree).fold(Totals::NONE, Add::add);
        if self.is_over() {
            self.leave(&mut children);
        }
        totals
    }

    /// Leaves a claim on each of the `siblings` that a stopped search will not visit.
    #[inline(always)]
    fn leave(&self, siblings: &mut impl Iterator<Item = Node<S>>) {
        if !S::HAS_BOUNDS || !self.context.progress().is_recording() {
            return;
        }
        let patience = self.patience.get_or_init(Patience::begin);
        for node in siblings.take(if S::IS_SORTED { 1 } else { usize::MAX }) {
            if patience.is_spent() {
                return self.is_unbounded.store(true, Relaxed);
            }
            Claim::new(self.context, || S::value_of(self.search.bound(&node)));
        }
    }

    /// Runs work that has just arrived on this thread.
    fn task(&self, work: impl FnOnce() -> Totals) -> Totals {
        let _span = self.context.open_span("search", None);
        self.context.cancel().halt_on_panic(work)
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Relaxed) || self.context.cancel().is_raised()
    }
}

// The next two functions take trait objects, so that rayon's code is not compiled for each tree.

fn in_pool(context: &Context, work: &(dyn Fn() -> Totals + Sync)) -> Totals {
    let pool = context.pool();
    context.recovering(|| pool.install(work))
}

/// Has every worker that is free call `next`, until it gives nothing.
fn drain_in_parallel(next: &(dyn Fn() -> Option<Totals> + Sync)) -> Totals {
    let drain = |_: usize| std::iter::from_fn(next).fold(Totals::NONE, Add::add);
    let workers = (0..rayon::current_num_threads()).into_par_iter();
    workers.map(drain).reduce(|| Totals::NONE, Add::add)
}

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

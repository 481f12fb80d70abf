//! Where owners offer their split points, and idle workers look for one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam_utils::CachePadded;

use super::split_point::SplitPoint;
use crate::Context;

type Stack<C, M> = Vec<Arc<SplitPoint<C, M>>>;

/// Each worker's open split points, the innermost last.
///
/// Most offers are never taken. So while all workers are busy, making one writes to no cache line that
/// another reads: between distant cores, that would cost more than a node.
pub(super) struct SplitPoints<C, M> {
    stacks: Vec<CachePadded<Mutex<Stack<C, M>>>>,
    idle: AtomicU64,
    /// Counts the offers made while someone was idle, who can watch this word instead of taking locks.
    made: AtomicU64,
    closed: AtomicBool,
}

impl<C, M: Copy> SplitPoints<C, M> {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            stacks: (0..workers).map(|_| CachePadded::default()).collect(),
            idle: AtomicU64::new(0),
            made: AtomicU64::new(0),
            closed: AtomicBool::new(false),
        }
    }

    pub(super) fn offer(&self, worker: usize, split: Arc<SplitPoint<C, M>>) {
        self.stack(worker).push(split);
        // A worker that has already looked at this stack counted itself before it took the lock.
        if self.idle.load(Relaxed) > 0 {
            self.made.fetch_add(1, Release);
        }
    }

    pub(super) fn withdraw(&self, worker: usize) {
        self.stack(worker).pop();
    }

    #[inline]
    pub(super) fn idle(&self) -> u64 {
        self.idle.load(Relaxed)
    }

    /// Tells the helpers that the search is over.
    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Waits for the deepest offer, below `ancestor` if there is one, or until `is_over`.
    pub(super) fn wait(
        &self,
        context: &Context,
        ancestor: Option<&SplitPoint<C, M>>,
        is_over: impl Fn() -> bool,
    ) -> Option<Arc<SplitPoint<C, M>>> {
        self.idle.fetch_add(1, Relaxed);
        let mut found = None;
        while !is_over() {
            let seen = self.made.load(Acquire);
            found = self.deepest_below(ancestor);
            if found.is_some() {
                break;
            }
            let has_changed = || is_over() || self.made.load(Acquire) != seen;
            if context.wait_until(has_changed).is_err() {
                break;
            }
        }
        self.idle.fetch_sub(1, Relaxed);
        found
    }

    fn deepest_below(&self, ancestor: Option<&SplitPoint<C, M>>) -> Option<Arc<SplitPoint<C, M>>> {
        let mut best = (None, None);
        for worker in 0..self.stacks.len() {
            for split in self.stack(worker).iter() {
                let depth = split.open_depth();
                if depth > best.0 && ancestor.is_none_or(|ancestor| split.lies_below(ancestor)) {
                    best = (depth, Some(Arc::clone(split)));
                }
            }
        }
        best.1
    }

    fn stack(&self, worker: usize) -> MutexGuard<'_, Stack<C, M>> {
        self.stacks[worker]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

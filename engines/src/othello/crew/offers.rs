//! Where owners offer their split points, and idle workers look for one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{hint, thread};

use crossbeam_utils::CachePadded;

use super::split::Split;

type Stack<C, M> = Vec<Arc<Split<C, M>>>;

/// Each worker's open split points, the innermost last.
///
/// Most offers are never taken. So while all workers are busy, making one writes to no cache line that
/// another reads: between distant cores, that would cost more than a node.
pub(super) struct Offers<C, M> {
    stacks: Vec<CachePadded<Mutex<Stack<C, M>>>>,
    idle: AtomicU64,
    /// Counts the offers made while someone was idle, who can watch this word instead of taking locks.
    made: AtomicU64,
}

impl<C, M: Copy> Offers<C, M> {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            stacks: (0..workers).map(|_| CachePadded::default()).collect(),
            idle: AtomicU64::new(0),
            made: AtomicU64::new(0),
        }
    }

    pub(super) fn make(&self, worker: usize, split: Arc<Split<C, M>>) {
        self.stack(worker).push(split);
        // A worker that has already looked at this stack counted itself before it took the lock.
        if self.idle.load(Relaxed) > 0 {
            self.made.fetch_add(1, Release);
        }
    }

    pub(super) fn withdraw(&self, worker: usize) {
        self.stack(worker).pop();
    }

    /// Waits for the most appealing offer, below `ancestor` if there is one, or until `finished`.
    pub(super) fn wait(
        &self,
        ancestor: Option<&Split<C, M>>,
        finished: impl Fn() -> bool,
    ) -> Option<Arc<Split<C, M>>> {
        self.idle.fetch_add(1, Relaxed);
        let (mut seen, mut found, mut idle_rounds) = (None, None, 0);
        while found.is_none() && !finished() {
            let made = Some(self.made.load(Acquire));
            if made == seen {
                rest(idle_rounds);
                idle_rounds += 1;
            } else {
                (seen, found) = (made, self.best_below(ancestor));
            }
        }
        self.idle.fetch_sub(1, Relaxed);
        found
    }

    fn best_below(&self, ancestor: Option<&Split<C, M>>) -> Option<Arc<Split<C, M>>> {
        let mut best = (None, None);
        for worker in 0..self.stacks.len() {
            for split in self.stack(worker).iter() {
                let appeal = split.appeal();
                if appeal > best.0 && ancestor.is_none_or(|ancestor| split.lies_below(ancestor)) {
                    best = (appeal, Some(Arc::clone(split)));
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

/// Spins at first, since work usually comes within microseconds, and later gives up the CPU, since
/// there may be more threads than CPUs.
fn rest(idle_rounds: u64) {
    match idle_rounds {
        0..2000 => hint::spin_loop(),
        2000..3000 => thread::yield_now(),
        _ => thread::sleep(Duration::from_micros(50)),
    }
}

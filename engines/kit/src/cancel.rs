//! Stopping a run, from outside or from within.

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use crate::Unsolved;

/// A flag that any thread may raise to stop a run. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Flag>);

/// Both reasons to stop share a byte, so that a search looks for them with one load.
#[derive(Debug, Default)]
struct Flag {
    bits: AtomicU8,
    halt: Mutex<Option<Unsolved>>,
}

/// Someone asked the run to stop. This lasts for ever.
const RAISED: u8 = 1;
/// The search itself cannot go on. This lasts until the search has ended.
const HALTED: u8 = 2;

impl Cancel {
    /// Asks the run to stop.
    #[inline]
    pub fn raise(&self) {
        self.0.bits.fetch_or(RAISED, Relaxed);
    }

    /// Whether the run was asked to stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.bits.load(Relaxed) != 0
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

    /// Runs `work`, and raises the flag if it is still running after `time`.
    pub fn after<R>(&self, time: Option<Duration>, work: impl FnOnce() -> R) -> R {
        let Some(time) = time else { return work() };
        let (mut work, mut result) = (Some(work), None);
        self.with_deadline(time, &mut || result = work.take().map(|work| work()));
        result.expect("the work has run")
    }

    /// The body of [`after`](Self::after). It is not generic, so its channel is compiled only once.
    fn with_deadline(&self, time: Duration, work: &mut dyn FnMut()) {
        let (running, finished) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                if finished.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                    self.raise();
                }
            });
            let _running = running;
            work();
        });
    }

    /// Stops the present search only. The first cause is kept, since later ones follow from it.
    pub(crate) fn halt(&self, cause: Unsolved) {
        let mut halt = self.lock();
        halt.get_or_insert(cause);
        self.0.bits.fetch_or(HALTED, Relaxed);
    }

    /// Whether the search itself cannot go on, as opposed to being asked to stop.
    #[inline]
    pub(crate) fn is_halted(&self) -> bool {
        self.0.bits.load(Relaxed) & HALTED != 0
    }

    /// Runs one worker's `work`, and stops the other workers if it panics.
    #[inline]
    pub(crate) fn halt_on_panic<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Guard<'a>(&'a Cancel);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.halt(Unsolved::Cancelled);
            }
        }
        let guard = Guard(self);
        let result = work();
        std::mem::forget(guard);
        result
    }

    /// Lifts a [`halt`](Self::halt), and returns its cause.
    #[inline]
    pub(crate) fn take_halt(&self) -> Option<Unsolved> {
        if !self.is_halted() {
            return None;
        }
        let mut halt = self.lock();
        self.0.bits.fetch_and(!HALTED, Relaxed);
        halt.take()
    }

    fn lock(&self) -> MutexGuard<'_, Option<Unsolved>> {
        self.0.halt.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The result of work that was stopped. It carries no value, so none can be stored by mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the search was cancelled")
    }
}

impl std::error::Error for Cancelled {}

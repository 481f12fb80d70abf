//! Ending a search early: from outside, at a deadline, or because another thread has the answer.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::{Cancel, Cancelled, Context};

/// The context's flag, and one that ends this search alone. Clones share both.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    outside: Cancel,
    own: Cancel,
}

impl Stop {
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            outside: context.cancel().clone(),
            own: Cancel::default(),
        }
    }

    pub(crate) fn raise(&self) {
        self.own.raise();
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        self.outside.check()?;
        self.own.check()
    }

    /// Runs `work`, and raises the flag if it is still running after `time`.
    pub(crate) fn after<R>(&self, time: Option<Duration>, work: impl FnOnce() -> R) -> R {
        let Some(time) = time else { return work() };
        let (running, finished) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                if finished.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                    self.raise();
                }
            });
            let _running = running;
            work()
        })
    }
}

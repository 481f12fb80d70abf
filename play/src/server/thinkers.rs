//! Lets the computer think without holding up anything else.

use anyhow::Result;
use searchbench_engines::Cancel;
use searchbench_engines::othello::{Position, Square};
use tokio::sync::{Semaphore, oneshot};

use crate::computer::{Computer, Level};

/// This bounds memory. It may exceed the CPUs, because a timed search that shares one plays a little
/// worse but still answers on time.
const SEARCHES_A_LEVEL: usize = 16;

/// A queue for each level, so that a quick search never waits behind a long one.
pub(super) struct Thinkers([Semaphore; Level::COUNT]);

impl Thinkers {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| Semaphore::new(SEARCHES_A_LEVEL)))
    }

    pub(super) async fn choose(&self, level: Level, position: Position) -> Result<Square> {
        let _place = self.0[level.index()].acquire().await?;
        let (chosen, choice) = oneshot::channel();
        std::thread::Builder::new().spawn(move || {
            yield_to_requests();
            let square = Computer::new(level.into(), rand::random())
                .and_then(|mut computer| computer.choose(&position, &Cancel::default()));
            chosen.send(square).ok();
        })?;
        choice.await?
    }
}

/// Lowers the priority of this thread and those that it starts. Elsewhere than on Linux the call
/// would lower that of the whole server.
fn yield_to_requests() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

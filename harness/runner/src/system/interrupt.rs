//! Ctrl-C and Ctrl-Z. The first ends the process at once, unless someone has asked for time to tidy up.

use std::fmt;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::signals::{DEFERRALS, PRESSED, RESUMPTIONS};
pub use super::signals::{EXIT_CODE, TERMINATED_CODE};

/// The error of work that Ctrl-C stopped.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Starts handling Ctrl-C.
pub fn install() {
    super::os::catch_signals();
}

/// Takes `SIGTERM` for Ctrl-C from now on. A batch system sends it at its time limit, and `mpirun` at
/// Ctrl-C.
pub fn include_termination() {
    #[cfg(unix)]
    super::unix::catch(libc::SIGTERM);
}

/// The exit code of a process that was interrupted.
pub fn exit_code() -> u8 {
    PRESSED.load(SeqCst)
}

/// Runs `work`, which must call [`check`] often, with Ctrl-C held back.
pub fn deferred<R>(work: impl FnOnce() -> R) -> Result<R, Interrupted> {
    DEFERRALS.fetch_add(1, SeqCst);
    let result = work();
    DEFERRALS.fetch_sub(1, SeqCst);
    check().map(|()| result)
}

/// Fails once Ctrl-C has been pressed.
pub fn check() -> Result<(), Interrupted> {
    match PRESSED.load(SeqCst) {
        0 => Ok(()),
        _ => Err(Interrupted),
    }
}

/// Tells a loop that polls often whether the process has been suspended.
pub struct Wakefulness {
    resumptions: usize,
    last_poll: Instant,
}

impl Wakefulness {
    /// A frozen container or virtual machine gets no signal, and shows only as a gap this long.
    const GAP: Duration = Duration::from_secs(1);

    pub fn begin() -> Self {
        Self {
            resumptions: RESUMPTIONS.load(SeqCst),
            last_poll: Instant::now(),
        }
    }

    /// Whether the process was suspended since the last call.
    pub fn was_suspended(&mut self) -> bool {
        let before = std::mem::replace(self, Self::begin());
        before.resumptions != self.resumptions || self.last_poll - before.last_poll > Self::GAP
    }
}

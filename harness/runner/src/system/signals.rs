//! What signal handlers note for [`interrupt`](super::interrupt) to read. All of it is safe in a handler.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::SeqCst};

/// The exit code after Ctrl-C.
pub const EXIT_CODE: u8 = 130;
/// The exit code after `SIGTERM`.
pub const TERMINATED_CODE: u8 = 143;

/// How many callers have asked for time to tidy up.
pub(super) static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
pub(super) static RESUMPTIONS: AtomicUsize = AtomicUsize::new(0);
/// The exit code that the signal calls for, or 0 before any.
pub(super) static PRESSED: AtomicU8 = AtomicU8::new(0);

/// Notes a signal with this exit `code`, and says whether to exit at once.
pub(super) fn press(code: u8) -> bool {
    PRESSED.store(code, SeqCst);
    DEFERRALS.load(SeqCst) == 0
}

/// Notes that the process was stopped and goes on.
#[cfg(unix)]
pub(super) fn resume() {
    RESUMPTIONS.fetch_add(1, SeqCst);
}

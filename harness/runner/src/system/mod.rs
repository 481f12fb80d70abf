//! All that differs between Linux, macOS and Windows: CPU time, peak memory, pinning, and the
//! control of processes. Wall time is `Instant` everywhere.

pub mod interrupt;
mod loader;
pub mod memory;
mod signals;
pub(crate) mod valgrind;

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod os;
#[cfg(all(unix, not(target_os = "linux")))]
#[path = "macos.rs"]
mod os;
#[cfg(windows)]
#[path = "windows.rs"]
mod os;
#[cfg(unix)]
mod unix;

use std::convert::Infallible;
use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub use loader::{launcher, own_file};
pub(crate) use memory::{Resident, available_address_space, available_memory};
pub use os::*;
#[cfg(unix)]
pub use unix::plain_sync;

/// How a process ended, and what it used.
pub struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_rss: Option<u64>,
}

/// Lets `command` take this process's place, and give the exit code.
pub fn hand_over(command: &mut Command) -> io::Result<Infallible> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(command));
    // Ctrl-C reaches the command too, and that decides when to end.
    #[cfg(windows)]
    {
        interrupt::install();
        let mut status = Err(io::ErrorKind::Interrupted.into());
        let _ = interrupt::deferred(|| status = command.status());
        std::process::exit(status?.code().unwrap_or(1))
    }
}

/// Whether a process was ended by a signal that asks it to, as a batch system or a closed terminal sends.
pub fn was_told_to_end(_status: std::process::ExitStatus) -> bool {
    #[cfg(unix)]
    return matches!(
        std::os::unix::process::ExitStatusExt::signal(&_status),
        Some(libc::SIGTERM | libc::SIGHUP)
    );
    #[cfg(not(unix))]
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn peak_memory_covers_what_was_touched() {
        drop(std::hint::black_box(vec![1_u8; 32 << 20]));
        assert!(super::peak_rss().unwrap() >= 30 << 20);
    }
}

//! A copy of this program whose resident size does not depend on how its file was cached.
//!
//! Linux maps a cached file in the pieces that it happens to be cached in, which may be megabytes
//! long. A sample would be charged for up to 2 MB of code that it never ran, more after one build and
//! less after the next. A copy in memory is made of small pages.

use std::convert::Infallible;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use super::{os, runner};

/// `perf` sets the first for the command that it records. Users of other profilers set the second.
const SIGNS_OF_A_PROFILER: [&str; 2] = ["PERF_BUILDID_DIR", "SEARCHBENCH_PROFILING"];

/// Whether samples must start from the file, since a profiler finds no symbols for the copy.
pub(crate) fn is_profiled() -> bool {
    (SIGNS_OF_A_PROFILER.iter()).any(|name| env::var_os(name).is_some())
}

/// A path by which another program can start the running build, even if a newer one has replaced it.
pub(crate) fn own_path() -> io::Result<PathBuf> {
    match cfg!(target_os = "linux") && runner::command().is_none() {
        true => Ok(format!("/proc/{}/exe", std::process::id()).into()),
        false => runner::own_file(),
    }
}

/// Lets `command` take this process's place, and give the exit code.
pub(crate) fn hand_over(command: &mut Command) -> io::Result<Infallible> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(windows)]
    std::process::exit(command.status()?.code().unwrap_or(1))
}

/// Starts the running build.
pub(crate) fn own_executable() -> io::Result<Command> {
    runner::command().unwrap_or_else(os::own_executable)
}

/// Starts the running build for a sample whose memory counts: from the copy, where that works.
pub(crate) fn own_image() -> io::Result<Command> {
    #[cfg(target_os = "linux")]
    if !is_profiled()
        && runner::command().is_none()
        && let Some(command) = linux::copy()
    {
        return Ok(command);
    }
    own_executable()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::sync::OnceLock;

    use rustix::fs::{MemfdFlags, memfd_create};

    pub(super) fn copy() -> Option<Command> {
        static COPY: OnceLock<Option<File>> = OnceLock::new();
        let copy = COPY.get_or_init(|| make().ok().filter(runs));
        command(copy.as_ref()?).ok()
    }

    fn make() -> io::Result<File> {
        let mut copy = File::from(memfd_create("searchbench", MemfdFlags::CLOEXEC)?);
        io::copy(&mut File::open("/proc/self/exe")?, &mut copy)?;
        Ok(copy)
    }

    /// A system may forbid it, and a program may need libraries that lie beside its file.
    fn runs(copy: &File) -> bool {
        let output = command(copy).and_then(|mut command| command.arg("--version").output());
        output.is_ok_and(|output| output.status.success())
    }

    fn command(copy: &File) -> io::Result<Command> {
        let mut command = Command::new(format!("/proc/self/fd/{}", copy.as_raw_fd()));
        command.arg0(std::env::current_exe()?);
        Ok(command)
    }
}

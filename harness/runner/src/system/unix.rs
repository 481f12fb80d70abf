//! What Linux and macOS share.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::{Usage, signals};

/// The CPU time of all this process's threads.
pub fn cpu_time() -> Option<Duration> {
    // SAFETY: `timespec` is plain data, and the call writes only to it.
    let (code, time) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let code = libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
        (code, time)
    };
    (code == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// How many CPUs are online.
pub fn logical_cpus() -> Option<usize> {
    // SAFETY: the call takes no pointer.
    usize::try_from(unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }).ok()
}

/// Gives the command a process group of its own, out of the reach of the terminal's Ctrl-C.
pub fn isolate(command: &mut Command) {
    command.process_group(0);
}

/// Asks an [`isolate`]d process and its group to end.
pub fn warn_group(leader: u32) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGTERM) };
}

/// Kills an [`isolate`]d process and its group.
pub fn end_group(leader: u32) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// The highest peak memory of any descendant that has been waited for.
pub fn largest_child_rss() -> Option<u64> {
    peak_rss_of(libc::RUSAGE_CHILDREN)
}

/// The peak resident memory of `RUSAGE_SELF` or `RUSAGE_CHILDREN`.
pub(super) fn peak_rss_of(who: libc::c_int) -> Option<u64> {
    // SAFETY: `rusage` is plain data, and the call writes only to it.
    let (code, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(who, &mut usage), usage)
    };
    (code == 0).then(|| max_rss(&usage))
}

/// Hands the file's data to its disk or server, without asking that to empty its own cache.
pub fn plain_sync(file: &File) -> io::Result<()> {
    // SAFETY: the call takes no pointer, and the file is open.
    match unsafe { libc::fsync(file.as_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Waits for `child` to end, and calls `on_exit` while the system still describes it.
pub fn wait(child: Child, on_exit: impl FnOnce()) -> io::Result<Usage> {
    // SAFETY: `siginfo_t` is plain data, and the call writes only to it.
    unsafe {
        let (mut info, flags) = (std::mem::zeroed(), libc::WEXITED | libc::WNOWAIT);
        while libc::waitid(libc::P_PID, child.id() as libc::id_t, &mut info, flags) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
    }
    on_exit();
    let mut status = 0;
    // SAFETY: `rusage` is plain data.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    while unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(Usage {
        status: ExitStatus::from_raw(status),
        cpu_time: Some(duration(usage.ru_utime) + duration(usage.ru_stime)),
        peak_rss: Some(max_rss(&usage)),
    })
}

fn max_rss(usage: &libc::rusage) -> u64 {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    usage.ru_maxrss as u64 * unit
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// Handles Ctrl-C, notices the end of a suspension, and lets a write past the file size limit fail like one to a full disk.
pub(super) fn catch_signals() {
    [libc::SIGINT, libc::SIGCONT, libc::SIGXFSZ]
        .into_iter()
        .for_each(catch);
}

pub(super) fn catch(signal: libc::c_int) {
    extern "C" fn handle(signal: libc::c_int) {
        let code = match signal {
            libc::SIGINT => signals::EXIT_CODE,
            libc::SIGTERM => signals::TERMINATED_CODE,
            libc::SIGCONT => return signals::resume(),
            _ => return,
        };
        if signals::press(code) {
            // SAFETY: `_exit` may be called in a signal handler.
            unsafe { libc::_exit(code.into()) }
        }
    }
    // SAFETY: the handler only touches atomics and calls `_exit`.
    unsafe { libc::signal(signal, handle as *const () as libc::sighandler_t) };
}

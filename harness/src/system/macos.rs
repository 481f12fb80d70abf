//! macOS, and any other Unix but Linux.
#![allow(unsafe_code)]

use std::io;
use std::process::Command;

pub(super) use super::unix::catch_signals;
pub(crate) use super::unix::{cpu_time, end_group, isolate, largest_child_rss, logical_cpus, wait};

/// What this system lacks, for the results to say.
pub(crate) fn limits() -> Vec<&'static str> {
    vec![
        "This system cannot pin a process to a CPU, so samples were not pinned and times vary more.",
    ]
}

/// This process's peak resident memory.
pub(crate) fn peak_rss() -> Option<u64> {
    super::unix::peak_rss_of(libc::RUSAGE_SELF)
}

/// Only glibc's allocator needs telling.
pub(crate) fn save_address_space() {}

pub(crate) fn cpu_name() -> Option<String> {
    output("sysctl", &["-n", "machdep.cpu.brand_string"])
}

pub(crate) fn os_name() -> Option<String> {
    let version = output("sw_vers", &["-productVersion"]);
    version
        .map(|version| format!("macOS {version}"))
        .or_else(|| output("uname", &["-sr"]))
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

pub(super) fn own_executable() -> io::Result<Command> {
    Ok(Command::new(std::env::current_exe()?))
}

// Without a topology nothing asks to be pinned.

pub(crate) fn topology() -> Vec<Vec<usize>> {
    Vec::new()
}

pub(super) fn current_cpu() -> Option<usize> {
    None
}

pub(crate) fn pin(_cpus: &[usize]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

// The process group is the only hold on descendants here, and `end_group` uses it.

pub(crate) fn tie_to_parent(_command: &mut Command) {}

pub(crate) fn adopt_descendants() {}

pub(crate) fn end_descendants() {}

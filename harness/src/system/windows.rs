//! Windows.
#![allow(unsafe_code)]

use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{env, io, mem, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetProcessTimes,
};

use super::{Usage, interrupt};

/// What this system lacks, for the results to say.
pub(crate) const LIMITS: &[&str] = &[
    "Samples are not pinned to CPUs on Windows, so times vary more.",
    "Windows counts CPU time in steps of about 16 ms, so it is rough for short samples.",
];

/// The CPU time of all this process's threads.
pub(crate) fn cpu_time() -> Option<Duration> {
    cpu_time_of(own_process())
}

/// This process's peak working set.
pub(crate) fn peak_rss() -> Option<u64> {
    peak_rss_of(own_process())
}

pub(crate) fn largest_child_rss() -> Option<u64> {
    None
}

/// Waits for `child` to end, and calls `on_exit` at once.
pub(crate) fn wait(mut child: Child, on_exit: impl FnOnce()) -> io::Result<Usage> {
    let status = child.wait()?;
    on_exit();
    Ok(Usage {
        status,
        cpu_time: cpu_time_of(child.as_raw_handle()),
        peak_rss: peak_rss_of(child.as_raw_handle()),
    })
}

fn own_process() -> HANDLE {
    // SAFETY: the call takes no argument, and its handle needs no closing.
    unsafe { GetCurrentProcess() }
}

fn cpu_time_of(process: HANDLE) -> Option<Duration> {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the pointers are to live locals, and a bad handle only fails the call.
    let ok = unsafe { GetProcessTimes(process, &mut start, &mut end, &mut kernel, &mut user) };
    let ticks =
        |time: FILETIME| (u64::from(time.dwHighDateTime) << 32) | u64::from(time.dwLowDateTime);
    (ok != 0).then(|| Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}

fn peak_rss_of(process: HANDLE) -> Option<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = mem::size_of_val(&counters) as u32;
    // SAFETY: the pointer is to a live local of the size passed.
    let ok = unsafe { K32GetProcessMemoryInfo(process, &mut counters, size) };
    (ok != 0).then_some(counters.PeakWorkingSetSize as u64)
}

pub(crate) fn cpu_name() -> Option<String> {
    env::var("PROCESSOR_IDENTIFIER").ok()
}

pub(crate) fn os_name() -> Option<String> {
    Some("Windows".to_owned())
}

pub(crate) fn logical_cpus() -> Option<usize> {
    env::var("NUMBER_OF_PROCESSORS").ok()?.parse().ok()
}

pub(crate) fn own_executable() -> io::Result<Command> {
    Ok(Command::new(env::current_exe()?))
}

/// Puts the command out of the reach of the console's Ctrl-C.
pub(crate) fn isolate(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub(super) fn catch_signals() {
    extern "system" fn handle(event: u32) -> i32 {
        if event == CTRL_C_EVENT && interrupt::press() {
            std::process::exit(interrupt::EXIT_CODE.into());
        }
        (event == CTRL_C_EVENT).into()
    }
    // SAFETY: the handler is a function, so it outlives every call.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}

/// Joins a job whose only handle closes when this process ends, which kills every descendant.
pub(crate) fn adopt_descendants() {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = mem::size_of_val(&limits) as u32;
    // SAFETY: null asks for the defaults, and `limits` is a live local of the size passed.
    unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        let limits = (&raw const limits).cast();
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, limits, size);
        AssignProcessToJobObject(job, own_process());
    }
}

// The job does the work of these three.

pub(crate) fn tie_to_parent(_command: &mut Command) {}

pub(crate) fn end_group(_leader: u32) {}

pub(crate) fn end_descendants() {}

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

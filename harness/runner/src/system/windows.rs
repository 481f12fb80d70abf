//! Windows.
#![allow(unsafe_code)]

use std::collections::btree_map::{BTreeMap, Entry};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{env, io, mem, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetProcessTimes, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::{Usage, signals};

/// What this system lacks, for the results to say.
pub fn limits() -> Vec<&'static str> {
    vec![
        "Samples are not pinned to CPUs on Windows, so times vary more.",
        "Windows counts CPU time in steps of about 16 ms, so it is rough for short samples.",
    ]
}

/// The job that this process and all its descendants are in, once it has adopted them.
static JOB: OnceLock<OwnedHandle> = OnceLock::new();
/// The most processes of one program that are watched at a time.
const MOST_WATCHED: usize = 1024;

/// The CPU time of all this process's threads.
pub fn cpu_time() -> Option<Duration> {
    cpu_time_of(own_process())
}

/// This process's peak working set.
pub fn peak_rss() -> Option<u64> {
    peak_rss_of(own_process())
}

/// The highest peak memory of any descendant that was alive at this call or an earlier one. The direct
/// child may be only a launcher, as the Python of a virtual environment is.
pub fn largest_child_rss() -> Option<u64> {
    // An open handle keeps a process's figures after it has ended.
    static SEEN: Mutex<BTreeMap<u32, OwnedHandle>> = Mutex::new(BTreeMap::new());
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    for id in descendants() {
        if let Entry::Vacant(place) = seen.entry(id) {
            // SAFETY: the call takes no pointer.
            let process = unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id) };
            if !process.is_null() {
                // SAFETY: the handle is open, and nothing else closes it.
                place.insert(unsafe { OwnedHandle::from_raw_handle(process) });
            }
        }
    }
    let peaks = seen.values().map(|it| peak_rss_of(it.as_raw_handle()));
    peaks.flatten().max()
}

fn descendants() -> Vec<u32> {
    /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
    #[repr(C)]
    struct List {
        assigned: u32,
        listed: u32,
        ids: [usize; MOST_WATCHED],
    }
    let mut list = List {
        assigned: 0,
        listed: 0,
        ids: [0; MOST_WATCHED],
    };
    if let Some(job) = JOB.get().map(OwnedHandle::as_raw_handle) {
        let (place, size) = ((&raw mut list).cast(), mem::size_of::<List>() as u32);
        // SAFETY: the pointer is to a live local of the size passed, and the last may be null.
        unsafe {
            QueryInformationJobObject(
                job,
                JobObjectBasicProcessIdList,
                place,
                size,
                ptr::null_mut(),
            )
        };
    }
    let listed = list.ids.iter().take(list.listed as usize);
    let ids = listed.map(|&id| id as u32);
    ids.filter(|&id| id != std::process::id()).collect()
}

/// Only glibc's allocator needs telling.
pub fn save_address_space() {}

/// Waits for `child` to end, and calls `on_exit` at once.
pub fn wait(mut child: Child, on_exit: impl FnOnce()) -> io::Result<Usage> {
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

pub fn cpu_name() -> Option<String> {
    env::var("PROCESSOR_IDENTIFIER").ok()
}

pub fn os_name() -> Option<String> {
    Some("Windows".to_owned())
}

pub fn logical_cpus() -> Option<usize> {
    env::var("NUMBER_OF_PROCESSORS").ok()?.parse().ok()
}

/// Puts the command out of the reach of the console's Ctrl-C.
pub fn isolate(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub(super) fn catch_signals() {
    extern "system" fn handle(event: u32) -> i32 {
        if event == CTRL_C_EVENT && signals::press(signals::EXIT_CODE) {
            std::process::exit(signals::EXIT_CODE.into());
        }
        (event == CTRL_C_EVENT).into()
    }
    // SAFETY: the handler is a function, so it outlives every call.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}

/// Joins a job whose only handle closes when this process ends, which kills every descendant.
pub fn adopt_descendants() {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = mem::size_of_val(&limits) as u32;
    // SAFETY: null asks for the defaults, and `limits` is a live local of the size passed. A job
    // that could be joined is open, and the static never closes it.
    unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        let limits = (&raw const limits).cast();
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, limits, size);
        if AssignProcessToJobObject(job, own_process()) != 0 {
            JOB.get_or_init(|| OwnedHandle::from_raw_handle(job));
        }
    }
}

// The job does the work of these three.

pub fn tie_to_parent(_command: &mut Command) {}

pub fn warn_group(_leader: u32) {}

pub fn end_group(_leader: u32) {}

pub fn end_descendants() {}

// Without a topology nothing asks to be pinned.

pub fn topology() -> Vec<Vec<usize>> {
    Vec::new()
}

pub fn current_cpu() -> Option<usize> {
    None
}

pub fn pin(_cpus: &[usize]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

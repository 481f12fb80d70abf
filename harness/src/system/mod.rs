//! All that differs between Linux, macOS and Windows: CPU time, peak memory, pinning, and the
//! control of processes. Wall time is `Instant` everywhere.

mod family;
mod image;
pub(crate) mod interrupt;
mod memory;
mod placement;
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

use std::num::NonZero;
use std::process::ExitStatus;
use std::time::Duration;

pub(crate) use family::Family;
pub(crate) use image::{hand_over, is_profiled, own_image, own_path};
pub(crate) use memory::{Resident, available_memory};
pub(crate) use os::{
    LIMITS, adopt_descendants, cpu_name, cpu_time, end_descendants, end_group, isolate,
    largest_child_rss, logical_cpus, os_name, own_executable, peak_rss, pin, tie_to_parent,
    topology, wait,
};
pub(crate) use placement::{pinning_order, reserve_cpus};

/// How a process ended, and what it used.
pub(crate) struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_rss: Option<u64>,
}

/// How many CPUs this process may use, under its affinity and any quota.
pub(crate) fn usable_cpus() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn peak_memory_covers_what_was_touched() {
        let block = std::hint::black_box(vec![1_u8; 32 << 20]);
        drop(block);
        assert!(peak_rss().unwrap() >= 30 << 20);
    }
}

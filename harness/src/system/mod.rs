//! All that differs between Linux, macOS and Windows: CPU time, peak memory, pinning, and the
//! control of processes. Wall time is `Instant` everywhere.

mod image;
pub(crate) mod interrupt;
mod memory;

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
use std::sync::OnceLock;
use std::time::Duration;

pub(crate) use image::own_image;
pub(crate) use memory::available_memory;
pub(crate) use os::{
    LIMITS, adopt_descendants, cpu_name, cpu_time, end_descendants, end_group, isolate,
    logical_cpus, os_name, own_executable, peak_rss, pin, tie_to_parent, topology, wait,
};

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

/// The CPUs to pin samples to: a sample on T threads gets the first T. Empty without pinning.
pub(crate) fn pinning_order() -> &'static [usize] {
    static ORDER: OnceLock<Vec<usize>> = OnceLock::new();
    ORDER.get_or_init(|| spread(topology(), os::current_cpu()))
}

/// One CPU of every core, then their siblings. The core of `home` leads: the scheduler put us
/// there, so it is the likeliest to be free.
fn spread(mut cores: Vec<Vec<usize>>, home: Option<usize>) -> Vec<usize> {
    cores.sort_by_key(|core| home.is_none_or(|home| !core.contains(&home)));
    let widest = cores.iter().map(Vec::len).max().unwrap_or(0);
    let siblings = |rank| cores.iter().filter_map(move |core| core.get(rank));
    (0..widest).flat_map(siblings).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separate_cores_come_before_siblings() {
        let cores = || vec![vec![0, 1], vec![2, 3], vec![4]];
        assert_eq!(spread(cores(), None), [0, 2, 4, 1, 3]);
        assert_eq!(spread(cores(), Some(3)), [2, 0, 4, 3, 1]);
    }

    #[test]
    fn peak_memory_covers_what_was_touched() {
        let block = std::hint::black_box(vec![1_u8; 32 << 20]);
        drop(block);
        assert!(peak_rss().unwrap() >= 30 << 20);
    }
}

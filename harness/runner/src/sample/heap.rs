//! Peak heap, by an allocator that counts only while asked to.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
/// Bytes gained since counting began. Freeing older blocks can make it negative.
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static CALLS: AtomicU64 = AtomicU64::new(0);

/// The system's allocator, able to tell the harness an engine's peak heap.
///
/// A binary that does not install it leaves `peak_heap_bytes` empty.
///
/// ```
/// # use searchbench_runner as searchbench;
/// #[global_allocator]
/// static HEAP: searchbench::CountingAllocator = searchbench::CountingAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn count(bytes: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(bytes, Relaxed).wrapping_add(bytes), Relaxed);
        CALLS.fetch_add(1, Relaxed);
    }
}

/// What some work did to the heap.
#[derive(Default)]
pub(super) struct HeapUse {
    /// `None` if the binary has another allocator.
    pub peak: Option<u64>,
    pub calls: u64,
}

/// Runs `work` with counting on. A process does this once.
pub(super) fn tracked<R>(work: impl FnOnce() -> R) -> (R, HeapUse) {
    COUNTING.store(true, Relaxed);
    drop(black_box(Box::new(0_u8)));
    let installed = CALLS.load(Relaxed) > 0;
    let result = work();
    COUNTING.store(false, Relaxed);
    let heap = HeapUse {
        peak: installed.then(|| PEAK.load(Relaxed) as u64),
        calls: CALLS.load(Relaxed),
    };
    (result, heap)
}

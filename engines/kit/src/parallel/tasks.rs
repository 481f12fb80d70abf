//! Counts that divide into numbered, independent tasks.
//!
//! An engine says how many tasks it has, whatever the thread count, and how to do one. The driver
//! adds scheduling, progress, tracing and cancellation, and through a [`Ledger`](crate::Ledger)
//! shards and resuming.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Cancelled, Context, Tally};

/// Adds up `run` over the indices below `tasks`, on the context's workers.
///
/// Each worker makes one `W` for its scratch space, and takes tasks until none are left. A task
/// that may take long must check for cancellation itself. It must not call [`Context::spend`]:
/// its nodes are reported when it ends.
///
/// # Errors
/// The context was cancelled.
pub fn count<W>(
    context: &Context,
    tasks: u64,
    new_worker: impl Fn() -> W + Sync,
    run: impl Fn(&mut W, u64) -> Result<Tally, Cancelled> + Sync,
) -> Result<Tally, Cancelled> {
    let tasks = Tasks::open(context, tasks)?;
    let work = || {
        let mut worker = None;
        tasks.sum(|task, index| {
            let worker = worker.get_or_insert_with(&new_worker);
            let _span = context.open_span("task", Some(task));
            run(worker, index).inspect(|tally| {
                context.progress().report_nodes(tally.nodes);
                context.spend(tally.nodes);
            })
        })
    };
    // Waking a worker takes longer than a tiny count does.
    if tasks.queue.len() <= 1 {
        return work();
    }
    context.broadcast(|_| work()).into_iter().sum()
}

/// As [`count`], but one task after another on the calling thread. That suits a serial engine, and
/// one that shares each task among the workers by itself.
///
/// # Errors
/// The context was cancelled.
pub fn count_in_turn(
    context: &Context,
    tasks: u64,
    mut run: impl FnMut(u64) -> Result<Tally, Cancelled>,
) -> Result<Tally, Cancelled> {
    Tasks::open(context, tasks)?.sum(|_, index| {
        let progress = context.progress();
        let before = progress.nodes();
        let tally = run(index)?;
        // A task that shares its work has reported its nodes already.
        progress.report_nodes((before + tally.nodes).saturating_sub(progress.nodes()));
        Ok(tally)
    })
}

/// The tasks that this run is to do.
struct Tasks<'a> {
    context: &'a Context,
    queue: Queue,
    shuffle: Shuffle,
}

impl<'a> Tasks<'a> {
    fn open(context: &'a Context, tasks: u64) -> Result<Self, Cancelled> {
        let queue = Queue::new(match context.ledger() {
            Some(ledger) => ledger.open(tasks),
            None => std::iter::once(0..tasks).collect(),
        });
        context.progress().begin(queue.len());
        context.cancel().check()?;
        Ok(Self {
            context,
            queue,
            shuffle: Shuffle::new(tasks),
        })
    }

    /// Takes tasks until none are left. `run` gets each one's number, and the engine's index for it.
    fn sum(
        &self,
        mut run: impl FnMut(u64, u64) -> Result<Tally, Cancelled>,
    ) -> Result<Tally, Cancelled> {
        let mut total = Tally::default();
        while let Some(task) = self.queue.take() {
            self.context.cancel().check()?;
            let tally = run(task, self.shuffle.index(task))?;
            if let Some(ledger) = self.context.ledger() {
                ledger.record(task, tally);
            }
            self.context.progress().advance(1);
            total += tally;
        }
        Ok(total)
    }
}

/// Hands out the numbers in some ranges, each once.
struct Queue {
    ranges: Vec<Range<u64>>,
    taken: AtomicU64,
}

impl Queue {
    fn new(ranges: Vec<Range<u64>>) -> Self {
        let taken = AtomicU64::new(0);
        Self { ranges, taken }
    }

    fn len(&self) -> u64 {
        self.ranges.iter().map(length).sum()
    }

    #[inline]
    fn take(&self) -> Option<u64> {
        let mut place = self.taken.fetch_add(1, Relaxed);
        for range in &self.ranges {
            if place < length(range) {
                return Some(range.start + place);
            }
            place -= length(range);
        }
        None
    }
}

#[inline]
fn length(range: &Range<u64>) -> u64 {
    range.end.saturating_sub(range.start)
}

/// Maps task numbers to the engine's indices, in strides of the golden ratio.
///
/// Neighbouring indices cost about the same. Spreading them evenly makes any range of numbers a
/// fair sample, so that shards are balanced and the time left can be estimated.
struct Shuffle {
    tasks: u128,
    stride: u128,
}

impl Shuffle {
    /// The golden ratio's fractional part, in 64 binary places.
    const GOLDEN: u128 = 0x9E37_79B9_7F4A_7C15;

    fn new(tasks: u64) -> Self {
        let tasks = u128::from(tasks.max(1));
        let mut stride = (tasks * Self::GOLDEN) >> 64;
        while gcd(stride, tasks) != 1 {
            stride += 1;
        }
        Self { tasks, stride }
    }

    #[inline]
    fn index(&self, task: u64) -> u64 {
        (u128::from(task) * self.stride % self.tasks) as u64
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shuffle_reaches_every_index_once() {
        for tasks in 0..200 {
            let shuffle = Shuffle::new(tasks);
            let mut indices: Vec<u64> = (0..tasks).map(|task| shuffle.index(task)).collect();
            indices.sort_unstable();
            assert!(indices.into_iter().eq(0..tasks), "{tasks} tasks");
        }
    }

    #[test]
    fn the_queue_skips_the_gaps_between_its_ranges() {
        let queue = Queue::new(vec![1..3, 4..4, 7..9]);
        let taken: Vec<u64> = std::iter::from_fn(|| queue.take()).collect();
        assert_eq!((queue.len(), taken), (4, vec![1, 2, 7, 8]));
    }
}

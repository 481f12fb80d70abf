//! Hands out task numbers, in runs of tasks whose indices are neighbours.
//!
//! The numbers are cut into *lanes*, which begin at the tasks with the indices 0, 1, 2 and so on. A
//! step along every lane adds the same stride to each index, so the tasks at one step are neighbours
//! again. They make one run. Each lane is worked off from its start, so the finished tasks are only a
//! few ranges of numbers, which is how they are saved.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::shuffle::Shuffle;

pub(super) struct Queue {
    /// The start of a lane, and steps along it that are to be done. They are in the order of the indices.
    stretches: Vec<(u64, Range<u64>)>,
    /// The steps at which any lane has a task to do.
    steps: Vec<Range<u64>>,
    taken: AtomicU64,
}

impl Queue {
    /// A queue of the numbers in `ranges`, out of so many `tasks`. A run has at most `lanes` of them.
    pub(super) fn new(ranges: &[Range<u64>], tasks: u64, shuffle: &Shuffle, lanes: u64) -> Self {
        let starts = Vec::from_iter((0..lanes.min(tasks)).map(|index| shuffle.task(index)));
        let mut stretches = Vec::new();
        for &start in &starts {
            let later = starts.iter().copied().filter(|&other| other > start);
            let end = later.fold(tasks, u64::min);
            for range in ranges {
                let shared = range.start.max(start)..range.end.min(end);
                if !shared.is_empty() {
                    stretches.push((start, shared.start - start..shared.end - start));
                }
            }
        }
        Self {
            steps: union(stretches.iter().map(|(_, steps)| steps.clone())),
            stretches,
            taken: AtomicU64::new(0),
        }
    }

    /// How many tasks there are to do.
    pub(super) fn len(&self) -> u64 {
        self.stretches.iter().map(|(_, steps)| length(steps)).sum()
    }

    /// The numbers of the next run.
    pub(super) fn take(&self) -> Option<impl Iterator<Item = u64>> {
        let step = nth(&self.steps, self.taken.fetch_add(1, Relaxed))?;
        let open = (self.stretches.iter()).filter(move |(_, steps)| steps.contains(&step));
        Some(open.map(move |(start, _)| start + step))
    }
}

/// The numbers in any of the `ranges`, as ranges that are in order and apart.
fn union(ranges: impl Iterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut union: Vec<Range<u64>> = Vec::new();
    for Range { mut start, mut end } in ranges {
        let first = union.partition_point(|other| other.end < start);
        let after = union.partition_point(|other| other.start <= end);
        for other in union.drain(first..after) {
            (start, end) = (start.min(other.start), end.max(other.end));
        }
        union.insert(first, start..end);
    }
    union
}

fn nth(ranges: &[Range<u64>], mut place: u64) -> Option<u64> {
    for range in ranges {
        if place < length(range) {
            return Some(range.start + place);
        }
        place -= length(range);
    }
    None
}

fn length(range: &Range<u64>) -> u64 {
    range.end - range.start
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(ranges: &[Range<u64>], tasks: u64, lanes: u64) -> Vec<Vec<u64>> {
        let queue = Queue::new(ranges, tasks, &Shuffle::new(tasks), lanes);
        let runs = Vec::from_iter(std::iter::from_fn(|| queue.take()).map(Vec::from_iter));
        assert_eq!(queue.len(), runs.concat().len() as u64);
        runs
    }

    #[test]
    fn one_lane_skips_the_gaps_between_the_ranges() {
        assert_eq!(runs(&[1..3, 4..4, 7..9], 10, 1), [[1], [2], [7], [8]]);
    }

    #[test]
    fn runs_hold_every_task_once_and_only_neighbours() {
        for (tasks, lanes) in (0..150).flat_map(|tasks| [2, 7, 64].map(|lanes| (tasks, lanes))) {
            let ranges = [tasks / 9..tasks / 3, tasks / 2..tasks];
            let (runs, shuffle) = (runs(&ranges, tasks, lanes), Shuffle::new(tasks));
            for run in &runs {
                let ahead = |&task| (shuffle.index(task) + tasks - shuffle.index(run[0])) % tasks;
                assert!(
                    run.iter().map(ahead).is_sorted() && run.iter().all(|it| ahead(it) < lanes)
                );
            }
            let mut all = runs.concat();
            all.sort_unstable();
            assert!(all.into_iter().eq(ranges.into_iter().flatten()));
        }
    }
}

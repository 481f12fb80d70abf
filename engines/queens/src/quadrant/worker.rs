//! One task from start to end.

use searchbench_kit::{Cancel, Cancelled, Tally};

use super::block::CAPACITY;
use super::halves::Half;
use super::join::Join;
use super::kernel::Kernel;
use super::key::Key;
use super::plan::{Side, Task};
use super::quarters::Quarters;

/// One thread's scratch space, for keys of `BITS` bits.
pub(super) struct Worker<K, const BITS: usize> {
    west: Half<K>,
    east: Half<K>,
    join: Join<K, BITS>,
}

impl<K: Key, const BITS: usize> Worker<K, BITS> {
    pub(super) fn new() -> Self {
        Self {
            west: Half::default(),
            east: Half::default(),
            join: Join::new(),
        }
    }

    /// Counts the solutions that `task` stands for.
    pub(super) fn run(
        &mut self,
        isa: impl Kernel,
        quarters: &Quarters,
        task: Task,
        cancel: &Cancel,
    ) -> Result<Tally, Cancelled> {
        let Self { west, east, join } = self;
        west.build(isa, quarters, task, Side::West);
        east.build(isa, quarters, task, Side::East);
        let (untied, tied) = pairs(isa, join, [west, east], cancel)?;
        Ok(Tally {
            count: task.solutions(quarters.sets(), untied, tied).into(),
            nodes: (west.all().len() + east.all().len()) as u64,
        })
    }
}

/// How many pairs of halves fit together: those of which neither is tied, and the rest.
pub(super) fn pairs<K: Key, const BITS: usize>(
    isa: impl Kernel,
    join: &mut Join<K, BITS>,
    [west, east]: [&Half<K>; 2],
    cancel: &Cancel,
) -> Result<(u64, u64), Cancelled> {
    // Storing the longer half allows more divisions.
    let (stored, other) = if west.all().len() < east.all().len() {
        (east, west)
    } else {
        (west, east)
    };
    let [untied, tied] =
        join.count(isa, stored.untied(), [other.untied(), other.tied()], cancel)?;
    // Too few keys to fill a block are cheaper as the queries.
    let (keys, queries) = match stored.tied().len() {
        1..CAPACITY => (other.all(), stored.tied()),
        _ => (stored.tied(), other.all()),
    };
    let [also_tied, _] = join.count(isa, keys, [queries, &[]], cancel)?;
    Ok((untied, tied + also_tied))
}

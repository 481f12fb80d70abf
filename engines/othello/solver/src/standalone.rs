//! Parts of the solver's search on their own, for the trainer and the micro-benchmarks.

use searchbench_kit::Context;
use searchbench_kit::cpu::{Backend, Isa, dispatch};
use searchbench_kit::parallel::Stop;
use searchbench_kit::parallel::ybwc::Worker;

use super::entry::{CERTAIN, Effort, Entry, INFINITY};
use super::state::{Shared, Solver};
use super::techniques::{All, Chosen};
use crate::pattern::{DISC, WEIGHTS, Weights};
use searchbench_kit::table::Table;
use searchbench_othello_rules::bitboard::Bits;

/// Few enough to stay in the cache, since each search is tiny.
const SLOTS: usize = 1 << 13;

/// Searches a position in which the player can move to a depth, and gives its value and best square.
pub(crate) type TrainingSearch<'a> = dyn FnMut(Bits, u32) -> (i32, u32) + 'a;

/// Calls `work` with a search under `weights` that starts with empty tables.
pub(crate) fn with_training_search<R>(
    weights: &Weights,
    work: impl FnOnce(&mut TrainingSearch) -> R,
) -> R {
    let (table, stop) = table_and_stop();
    let shared = shared(&table, weights);
    dispatch!(Backend::choose(false), |kernel| {
        let mut solver = Solver::new(kernel, Chosen::ALL, shared, Worker::alone(&stop));
        work(&mut |bits, depth| {
            let depth = depth.min(bits.occupied().count_zeros());
            let best = solver.root(
                bits,
                Effort {
                    depth,
                    selectivity: CERTAIN,
                },
                (-INFINITY, INFINITY),
            );
            let best = best.expect("nothing stops this search");
            (best.value, best.played.into())
        })
    })
}

/// Calls `work` with the search of the last squares. That takes a position with up to eleven empty
/// squares and an alpha, and gives a bound on the score.
pub fn with_last_squares<R>(
    backend: Backend,
    work: impl FnOnce(&mut dyn FnMut(Bits, i32) -> i32) -> R,
) -> R {
    let (table, stop) = table_and_stop();
    dispatch!(backend, |kernel| {
        let mut solver = Solver::new(kernel, All, shared(&table, WEIGHTS), Worker::alone(&stop));
        work(&mut |bits, alpha| {
            kernel.enter(
                #[inline(always)]
                || solver.shallow(bits, alpha),
            )
        })
    })
}

#[inline]
pub(super) fn table_and_stop() -> (Table<[u64; 2], Entry>, Stop) {
    let table = Table::with_slots(SLOTS).expect("a small table fits in memory");
    (
        table,
        Stop::new(&Context::new(1).expect("one thread can start")),
    )
}

#[inline]
pub(super) fn shared<'a>(table: &'a Table<[u64; 2], Entry>, weights: &'a Weights) -> Shared<'a> {
    Shared {
        table,
        weights,
        size: 8,
        work_size: 16,
        finished_disc: DISC,
        split_depth: u32::MAX,
    }
}

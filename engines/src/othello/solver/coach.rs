//! The solver's search under other weights, for the self-play that trains them.

use super::entry::{CERTAIN, Effort, Entry, INFINITY};
use super::techniques::All;
use super::worker::{Shared, Worker};
use crate::cpu::{Backend, dispatch};
use crate::othello::bitboard::Bits;
use crate::othello::crew::Seat;
use crate::othello::eval::pattern::Weights;
use crate::othello::stop::Stop;
use crate::othello::table::Table;

/// Few enough to stay in the cache, since each search is tiny.
const SLOTS: usize = 1 << 13;

/// Searches a position in which the player can move to a depth, and gives its value and best square.
pub(crate) type Coach<'a> = dyn FnMut(Bits, u32) -> (i32, u32) + 'a;

/// Lends `work` a search under `weights` that starts with empty tables.
pub(crate) fn with_coach<R>(weights: &Weights, work: impl FnOnce(&mut Coach) -> R) -> R {
    let table = Table::<Entry>::with_slots(2, SLOTS).expect("a small table fits in memory");
    let shared = Shared {
        table: &table,
        weights,
        size: 8,
        empties: 16,
    };
    dispatch!(Backend::choose(false), |kernel| {
        let mut worker = Worker::new(kernel, All, shared, Seat::alone(Stop::default()));
        work(&mut |bits, depth| {
            let depth = depth.min(bits.occupied().count_zeros());
            let best = worker.root(
                bits,
                Effort {
                    depth,
                    caution: CERTAIN,
                },
                (-INFINITY, INFINITY),
            );
            let best = best.expect("nothing stops this search");
            (best.value, best.played.into())
        })
    })
}

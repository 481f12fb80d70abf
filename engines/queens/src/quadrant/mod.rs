//! Counts without backtracking, by joining quarter boards.
//!
//! ```text
//!        west      east
//!     +--------+--------+
//!     |  \     |        |  north     Decide for each row whether its queen is in the west or
//!     |    Q   |   Q    |            the east. Rows and columns can then no longer clash
//!     +------\-+--------+            across the middle, and only diagonals remain: a west
//!     |  Q     \        |            half and an east half make a solution exactly when
//!     |        | \   Q  |  south     their masks of diagonals are disjoint.
//!     +--------+--------+
//! ```
//!
//! 1. [`quarters`] lists every placement in one quarter, by its rows and columns, and keeps only
//!    its [`diagonals`]. The other three quarters are reflections of it.
//! 2. A task of the [`plan`] is one way to share the rows between west and east. Symmetry leaves an
//!    eighth of the work.
//! 3. For each side, [`halves`] shares the columns between north and south in every way, and pairs
//!    the [`parts`] whose diagonals are disjoint. A half is then known by its [`key`] alone.
//! 4. The [`join`] counts the disjoint pairs of a west and an east half. It sets aside most pairs
//!    wholesale, and tests the others against a [`block`] of 256 or 512 at a time.
//!
//! A backtracking search builds each half again for every partner. Here it is built once, and a
//! pair costs a fraction of a cycle. Tasks share only the table of quarters, which they fill as
//! they go, so there is no barrier.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod diagonals;
mod halves;
mod join;
mod kernel;
mod key;
mod memory;
pub mod micro;
mod north;
mod parts;
mod plan;
#[cfg(target_arch = "x86_64")]
mod planes;
mod quarters;
mod sets;
mod worker;

use searchbench_kit::cpu::{AVX512, Backend, PORTABLE};
use searchbench_kit::parallel::tasks;
use searchbench_kit::{
    Cancelled, Context, Description, Engine, Outcome, Parameters, Refusal, Tally,
};

use self::kernel::{Kernel, with_kernel};
use self::key::{Key, key_bits};
use self::quarters::Quarters;
use self::worker::Worker;
use super::instance::{LARGEST_JOINED, QueensInstance};
use super::problem::Queens;
use super::simd;

pub(super) const NAME: &str = "quadrant";

/// Neighbouring tasks share their north, so a worker takes up to this many at a time.
const LONGEST_RUN: u64 = 64;

pub(super) struct Quadrant;

impl Engine<Queens> for Quadrant {
    type Prepared = (QueensInstance, Backend);

    fn describe(&self) -> Description {
        Description::new(
            NAME,
            "joins quarter boards into halves, and tests hundreds of pairs of halves at once",
        )
        .builds_on("simd")
        .counts("half boards built")
        .parameter(PORTABLE)
        .parameter(AVX512)
        .parallel()
        .divisible()
    }

    fn prepare(
        &self,
        instance: &QueensInstance,
        parameters: &Parameters,
        _: &Context,
    ) -> Result<Self::Prepared, Refusal> {
        if instance.n() > LARGEST_JOINED && instance.placed().is_empty() {
            let reason = format!(
                "N={} is above its limit of {LARGEST_JOINED}; use simd",
                instance.n()
            );
            return Err(Refusal::new(reason));
        }
        let backend = Backend::from_parameters(parameters)?.widened(parameters)?;
        Ok((instance.clone(), backend))
    }

    fn solve(
        &self,
        (instance, backend): &mut Self::Prepared,
        context: &Context,
    ) -> Result<Outcome<()>, Cancelled> {
        // Fixed queens make the quarters unlike, and a board below 2 has none.
        if !instance.can_be_joined() {
            return simd::count(instance, *backend, context).map(Outcome::from);
        }
        let n = instance.n();
        let tally = with_kernel!(*backend, |isa| match key_bits(n) {
            ..=28 => count::<u32, 28>(isa, n, context),
            29..=32 => count::<u32, 32>(isa, n, context),
            33..=36 => count::<u64, 36>(isa, n, context),
            _ => count::<u64, 44>(isa, n, context),
        });
        tally.map(Outcome::from)
    }
}

/// About the most bytes that the engine holds for `instance` on `threads` threads.
pub(super) fn memory(instance: &QueensInstance, threads: usize) -> u64 {
    if instance.can_be_joined() {
        memory::bytes(instance.n(), threads)
    } else {
        0
    }
}

fn count<K: Key, const BITS: usize>(
    isa: impl Kernel,
    n: u32,
    context: &Context,
) -> Result<Tally, Cancelled> {
    let quarters = Quarters::new(n);
    let plan = plan::tasks(n, quarters.sets());
    let run = |worker: &mut Worker<K, BITS>, index| {
        worker.run(isa, &quarters, plan[index as usize], context.cancel())
    };
    tasks::count_in_runs(context, plan.len() as u64, LONGEST_RUN, Worker::new, run)
}

#[cfg(test)]
mod tests;

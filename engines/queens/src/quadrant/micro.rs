//! What the micro-benchmark needs of the join.

use searchbench_kit::Cancel;
use searchbench_kit::cpu::{Backend, Portable};

use super::halves::Half;
use super::join::Join;
use super::kernel::with_kernel;
use super::plan::{Side, tasks};
use super::quarters::Quarters;
use super::worker::pairs;

/// Each instruction set that this CPU has, by name.
pub fn backends() -> impl Iterator<Item = (&'static str, Backend)> {
    let all = [
        Some(("portable", Backend::Portable(Portable))),
        #[cfg(target_arch = "x86_64")]
        searchbench_kit::cpu::Avx2::detect().map(|isa| ("avx2", Backend::Avx2(isa))),
        #[cfg(target_arch = "x86_64")]
        searchbench_kit::cpu::Avx512::detect().map(|isa| ("avx512", Backend::Avx512(isa))),
    ];
    all.into_iter().flatten()
}

/// The halves of tasks from all over a count of N=18.
pub struct Halves {
    tasks: Vec<[Half<u32>; 2]>,
    join: Join<u32, 32>,
}

impl Halves {
    /// Builds the halves of about `count` tasks.
    pub fn build(count: usize) -> Self {
        const N: u32 = 18;
        let quarters = Quarters::new(N);
        let plan = tasks(N, quarters.sets());
        let halves = |&task| {
            [Side::West, Side::East].map(|side| {
                let mut half = Half::default();
                half.build(Portable, &quarters, task, side);
                half
            })
        };
        Self {
            tasks: plan
                .iter()
                .step_by(plan.len() / count)
                .map(halves)
                .collect(),
            join: Join::new(),
        }
    }

    /// How many pairs of a west and an east half fit together.
    pub fn join(&mut self, backend: Backend) -> u64 {
        let (cancel, mut total) = (Cancel::default(), 0);
        for [west, east] in &self.tasks {
            let found = with_kernel!(backend, |isa| pairs(
                isa,
                &mut self.join,
                [west, east],
                &cancel
            ));
            let (untied, tied) = found.expect("nothing cancels it");
            total += untied + tied;
        }
        total
    }
}

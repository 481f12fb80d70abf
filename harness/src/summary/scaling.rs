//! What more threads bought.

use super::{Benchmark, CaseSummary, Entrant};
use crate::record::BenchmarkInfo;
use crate::stats::{self, Estimate};

/// The figures of an engine on several threads, on one instance or averaged over some.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scaling {
    pub(crate) threads: usize,
    /// Against itself on one thread.
    pub(crate) speedup: Option<Estimate>,
    /// Against the fastest exact engine on one thread.
    pub(crate) over_best_serial: Option<Estimate>,
    /// Its nodes over its own on one thread.
    pub(crate) overhead: Option<Estimate>,
    /// The share of its threads' time that they spent on a CPU.
    pub(crate) cpu_use: Option<f64>,
    /// What as many independent processes gained.
    pub(crate) ceiling: Option<f64>,
}

/// The fastest exact engine on one thread, among the cases of one instance.
pub(super) fn best_serial<'a>(
    info: &BenchmarkInfo,
    cases: impl Iterator<Item = &'a CaseSummary>,
) -> Option<&'a CaseSummary> {
    let serial =
        cases.filter(|case| case.threads == 1 && info.engines[case.entrant().engine].exact);
    let timed = serial.filter_map(|case| Some((case, case.seconds?.value)));
    timed
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(case, _)| case)
}

impl Benchmark {
    fn best_serial_on(&self, instance: usize) -> Option<&CaseSummary> {
        best_serial(
            &self.info,
            self.entrants()
                .filter_map(|entrant| self.case(instance, entrant)),
        )
    }

    /// What to call the best serial engine on the `instances`, and the geometric mean of its times.
    pub(crate) fn best_serial(&self, instances: &[usize]) -> Option<(&str, f64)> {
        let cases: Vec<&CaseSummary> = instances
            .iter()
            .map(|&instance| self.best_serial_on(instance))
            .collect::<Option<_>>()?;
        let times: Vec<Estimate> = cases.iter().filter_map(|case| case.seconds).collect();
        let time = stats::geometric_mean_of_fixed_set(&times)?.value;
        let always_the_same = cases.iter().all(|case| case.engine == cases[0].engine);
        Some((
            if always_the_same {
                &cases[0].engine
            } else {
                "chosen for each instance"
            },
            time,
        ))
    }

    /// The entrant's speed against the best serial engine, if it finished all the `instances`.
    pub(crate) fn speed_over_best_serial(
        &self,
        instances: &[usize],
        entrant: Entrant,
    ) -> Option<Estimate> {
        let speed = |&instance: &usize| {
            self.case(instance, entrant)?
                .speed_against(self.best_serial_on(instance)?)
        };
        stats::geometric_mean(&instances.iter().map(speed).collect::<Option<Vec<_>>>()?)
    }
}

impl Scaling {
    pub(super) fn of_case(
        case: &CaseSummary,
        alone: Option<&CaseSummary>,
        best_serial: Option<&CaseSummary>,
        ceiling: Option<Estimate>,
    ) -> Option<Self> {
        (case.threads > 1 && case.is_ok()).then(|| Self {
            threads: case.threads,
            speedup: alone.and_then(|alone| case.speed_against(alone)),
            over_best_serial: best_serial.and_then(|best| case.speed_against(best)),
            overhead: alone.and_then(|alone| case.nodes_against(alone)),
            cpu_use: case.busy_cpus.map(|busy| busy / case.threads as f64),
            ceiling: ceiling.map(|gain| gain.value),
        })
    }

    /// Geometric means over the `instances`, if the entrant finished them all.
    pub(crate) fn over(
        benchmark: &Benchmark,
        instances: &[usize],
        entrant: Entrant,
    ) -> Option<Self> {
        let each = instances
            .iter()
            .map(|&instance| benchmark.case(instance, entrant)?.scaling.as_deref());
        let each: Vec<&Self> = each.collect::<Option<_>>()?;
        let mean = |figure: fn(&Self) -> Option<Estimate>| {
            stats::geometric_mean(
                &each
                    .iter()
                    .map(|&one| figure(one))
                    .collect::<Option<Vec<_>>>()?,
            )
        };
        Some(Self {
            speedup: mean(|one| one.speedup),
            over_best_serial: mean(|one| one.over_best_serial),
            overhead: mean(|one| one.overhead),
            cpu_use: stats::median(each.iter().filter_map(|one| one.cpu_use)),
            ..**each.first()?
        })
    }

    /// The speed-up for each thread.
    pub(crate) fn efficiency(&self) -> Option<Estimate> {
        Some(self.speedup?.map(|speedup| speedup / self.threads as f64))
    }

    /// The speed-up as a share of the machine's ceiling.
    pub(crate) fn of_ceiling(&self) -> Option<f64> {
        Some(self.speedup?.value / self.ceiling?)
    }

    /// The share of serial work that would explain the speed-up by Amdahl's law (Karp and Flatt).
    pub(crate) fn serial_fraction(&self) -> Option<Estimate> {
        let ideal = 1.0 / self.threads as f64;
        Some(
            self.speedup?
                .map(|speedup| (1.0 / speedup - ideal) / (1.0 - ideal)),
        )
    }
}

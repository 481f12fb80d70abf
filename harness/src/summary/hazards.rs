//! Signs that a run's figures may be spoilt. `report` words them as warnings.

use super::{Benchmark, CaseSummary, Summary};
use crate::stats::{self, Estimate};

/// A case is noisy if the middle half of its samples spans more than this share of the median.
const NOISY_SPREAD: f64 = 0.10;
/// A shift of this share between the early and the late rounds is drift.
const DRIFT: f64 = 0.05;

impl Summary {
    /// Whether `threads` is more than the run had CPUs for.
    pub(crate) fn oversubscribes(&self, threads: usize) -> bool {
        (1..threads).contains(&self.run.machine.usable_cpus)
    }

    pub(crate) fn finished(&self) -> impl Iterator<Item = &CaseSummary> {
        self.cases().filter(|case| case.is_ok())
    }

    /// The noisy cases, each with its interquartile range as a share of its median.
    pub(crate) fn noisy_cases(&self) -> impl Iterator<Item = (&CaseSummary, f64)> {
        self.finished().filter_map(|case| {
            let times = stats::sorted(case.times.iter().map(|time| time.1));
            let quantile = |share| stats::quantile(&times, share);
            let spread = (quantile(0.75)? - quantile(0.25)?) / quantile(0.5)?;
            (spread > NOISY_SPREAD).then_some((case, spread))
        })
    }

    /// The time of the last third of the rounds over that of the first, if the cases agree that it
    /// changed.
    pub(crate) fn drift(&self) -> Option<f64> {
        let shifts = self.finished().filter_map(|case| {
            let third = case.times.len() / 3;
            let estimate =
                |times: &[(u32, f64)]| stats::median_estimate(times.iter().map(|time| time.1));
            let early = estimate(&case.times[..third])?;
            let late = estimate(&case.times[case.times.len() - third..])?;
            Some(stats::ratio_of_medians(late, early))
        });
        let shifts: Vec<Estimate> = shifts.collect();
        let shift = match shifts[..] {
            [only] => only,
            _ => stats::median_estimate(shifts.iter().map(|shift| shift.value))?,
        };
        let real = shift.interval.is_some()
            && shift.against_one().is_ne()
            && (shift.value - 1.0).abs() > DRIFT;
        real.then_some(shift.value)
    }

    /// The first benchmark in which a case went well but lacks some of its rounds.
    pub(crate) fn unfinished_benchmark(&self) -> Option<&Benchmark> {
        self.benchmarks.iter().find(|benchmark| {
            benchmark.cases.iter().any(|case| {
                let engine = benchmark.engine(case.entrant());
                case.is_ok() && case.samples < engine.rounds(benchmark.info.rounds) as usize
            })
        })
    }

    /// The first case that has two rows for one round.
    pub(crate) fn case_with_repeated_round(&self) -> Option<&CaseSummary> {
        self.finished()
            .find(|case| case.times.windows(2).any(|pair| pair[0].0 == pair[1].0))
    }
}

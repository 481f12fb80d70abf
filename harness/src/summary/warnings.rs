//! Reasons to distrust a run, each with what to do about it.

use super::{CaseSummary, Summary};
use crate::record::Checked;
use crate::stats::{self, Estimate};
use crate::units::{Unit, counted};

/// From this many samples on, intervals assume nothing about the distribution.
const ENOUGH_SAMPLES: usize = 6;
/// A case is noisy if the middle half of its samples spans more than this share of the median.
const NOISY_SPREAD: f64 = 0.10;
/// A shift of this share between the early and the late rounds is drift.
const DRIFT: f64 = 0.05;

impl Summary {
    /// A sentence or two for each thing that may have spoilt the figures.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let checks = [
            Self::debug_build,
            Self::too_many_threads,
            Self::few_samples,
            Self::noise,
            Self::drift,
            Self::unfinished,
            Self::repeated_rounds,
            Self::unlisted_names,
            Self::lost_baseline,
            Self::unchecked_answers,
        ];
        let found = checks.into_iter().filter_map(|check| check(self));
        found.chain(self.run.notes.iter().cloned()).collect()
    }

    /// Whether `threads` is more than the run had CPUs for.
    pub(crate) fn oversubscribes(&self, threads: usize) -> bool {
        (1..threads).contains(&self.run.machine.usable_cpus)
    }

    fn finished(&self) -> impl Iterator<Item = &CaseSummary> {
        self.cases().filter(|case| case.is_ok())
    }

    fn debug_build(&self) -> Option<String> {
        (self.run.build.profile == "debug").then(|| {
            "This is a debug build, whose times say little about a release. Build with `cargo build --release` and run again.".to_owned()
        })
    }

    fn too_many_threads(&self) -> Option<String> {
        let most = self.cases().map(|case| case.threads).max()?;
        self.oversubscribes(most).then(|| {
            format!(
                "Some cases ran more threads than CPUs ({most} on {}), which measures the scheduler and not scaling. Use `--threads auto`, or a larger machine.",
                self.run.machine.usable_cpus
            )
        })
    }

    fn few_samples(&self) -> Option<String> {
        let consequence = match self.finished().map(|case| case.times.len()).min()? {
            1 => "only 1 sample, so they have no interval and their ranks may be chance".to_owned(),
            fewest @ 2..=3 => format!(
                "only {fewest} samples, so intervals are wide and real differences may show as ties"
            ),
            _ => return None,
        };
        Some(format!(
            "Some cases have {consequence}. Use `--rounds {ENOUGH_SAMPLES}` or more."
        ))
    }

    fn noise(&self) -> Option<String> {
        let spreads = self
            .finished()
            .filter_map(|case| Some((case, spread(case)?)));
        let noisy: Vec<_> = spreads
            .filter(|&(_, spread)| spread > NOISY_SPREAD)
            .collect();
        let (worst, spread) = noisy.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(format!(
            "Times are noisy in {} of {}; at worst, the middle half of the samples spans {} of the median ({}). Stop other programs, or raise `--rounds`.",
            noisy.len(),
            counted(self.finished().count(), "case"),
            Unit::Share.show(*spread),
            describe(worst),
        ))
    }

    /// Sets the last third of each case's rounds against the first, and asks whether the cases agree.
    fn drift(&self) -> Option<String> {
        let shifts = self.finished().filter_map(|case| {
            let third = case.times.len() / 3;
            let estimate =
                |times: &[(u32, f64)]| stats::median_estimate(times.iter().map(|time| time.1));
            let early = estimate(&case.times[..third])?;
            Some(stats::ratio_of_medians(
                estimate(&case.times[case.times.len() - third..])?,
                early,
            ))
        });
        let shifts: Vec<Estimate> = shifts.collect();
        let shift = match shifts[..] {
            [only] => only,
            _ => stats::median_estimate(shifts.iter().map(|shift| shift.value))?,
        };
        let real = shift.interval.is_some()
            && shift.against_one().is_ne()
            && (shift.value - 1.0).abs() > DRIFT;
        real.then(|| {
            format!(
                "Times drifted between rounds: the last took {} {} than the first. Ratios are paired by round and suffer least. Let the machine reach a steady temperature, stop other programs, and run again.",
                Unit::Share.show((shift.value - 1.0).abs()),
                if shift.value > 1.0 { "longer" } else { "less time" },
            )
        })
    }

    fn unfinished(&self) -> Option<String> {
        let short = self.benchmarks.iter().find(|benchmark| {
            benchmark.cases.iter().any(|case| {
                let rounds = benchmark
                    .engine(case.entrant())
                    .rounds(benchmark.info.rounds);
                case.is_ok() && case.samples < rounds as usize
            })
        })?;
        Some(format!(
            "Some cases of {} have fewer than its {}. If the run was cut short, `searchbench run --resume` completes it.",
            short.info.name,
            counted(short.info.rounds as usize, "round"),
        ))
    }

    fn repeated_rounds(&self) -> Option<String> {
        let repeats =
            |case: &&CaseSummary| case.times.windows(2).any(|pair| pair[0].0 == pair[1].0);
        Some(format!(
            "A round appears twice for {}, and copied rows make intervals too narrow. Remove the copies, or keep each run in its own folder and name them all to `searchbench report`.",
            describe(self.finished().find(repeats)?),
        ))
    }

    fn unlisted_names(&self) -> Option<String> {
        Some(format!(
            "The samples have the {}, which run.json does not list. If a spreadsheet changed the name, restore it and keep that column as text.",
            self.unlisted.first()?,
        ))
    }

    fn lost_baseline(&self) -> Option<String> {
        self.benchmarks.iter().find_map(|benchmark| {
            let (wanted, used) = (&benchmark.info.relative_to, &benchmark.engine(benchmark.baseline).name);
            let ran = benchmark.cases.iter().any(|case| *case.engine == **wanted);
            (ran && wanted != used).then(|| {
                format!(
                    "The baseline of {}, {wanted}, finished nothing, so ratios are against {used}. `--relative-to` names another.",
                    benchmark.info.name
                )
            })
        })
    }

    fn unchecked_answers(&self) -> Option<String> {
        let unchecked = || {
            self.finished()
                .filter(|case| case.checked == Checked::None && case.answer.is_some())
        };
        let first = unchecked().next()?;
        Some(format!(
            "Nothing confirms the answer of {}, such as {}. Add a second exact engine that finishes the same instances.",
            counted(unchecked().count(), "case"),
            describe(first),
        ))
    }
}

/// The interquartile range of the times, as a share of their median.
fn spread(case: &CaseSummary) -> Option<f64> {
    let times = stats::sorted(case.times.iter().map(|time| time.1));
    let quantile = |share| stats::quantile(&times, share);
    Some((quantile(0.75)? - quantile(0.25)?) / quantile(0.5)?)
}

fn describe(case: &CaseSummary) -> String {
    format!(
        "{} {}, {} on {}",
        case.benchmark,
        case.instance,
        case.engine,
        counted(case.threads, "thread")
    )
}

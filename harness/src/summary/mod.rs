//! What the samples of a run say: medians, ratios, ranks, scaling and warnings.
//!
//! Tables, charts and gates all take their figures from a [`Summary`].

mod benchmark;
mod case;
mod collect;
mod comparison;
#[cfg(test)]
pub(crate) mod fixture;
mod focus;
mod names;
mod rank;
mod scaling;
#[cfg(test)]
mod tests;
mod trace;
mod verdict;
mod warnings;
mod wording;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use searchbench_engines::unknown_word;

use crate::record::{CEILING_FILE, Limit, RUN_FILE, RunInfo, SAMPLES_FILE, Sample, Target, read};
pub(crate) use benchmark::{Benchmark, Entrant};
pub(crate) use case::CaseSummary;
use collect::Collector;
pub(crate) use comparison::{Pair, Run, Shared, build_facts, machine_facts};
pub(crate) use focus::Focus;
pub(crate) use rank::Rank;
pub(crate) use scaling::Scaling;
pub(crate) use trace::{Activity, Lane, Trace};
pub(crate) use verdict::{Standing, Verdict};
pub(crate) use wording::outcome;

/// Which engines to summarise, and against which.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// Empty for all. A name without parameters stands for the engine with any.
    pub(crate) engines: Vec<String>,
    /// Replaces the suite's baseline in each benchmark that has this engine.
    pub(crate) relative_to: Option<String>,
}

impl Selection {
    fn includes(&self, engine: &str) -> bool {
        let named =
            |name: &String| name == engine || Some(name.as_str()) == engine.split(':').next();
        self.engines.is_empty()
            || self.engines.iter().any(named)
            || self.relative_to.as_deref() == Some(engine)
    }

    /// Whether a target can still be judged once the other engines are left out.
    fn covers(&self, target: &Target, benchmarks: &[Benchmark]) -> bool {
        let rival = match &target.limit {
            Limit::FasterThan { engine, .. } => Some(engine),
            _ => None,
        };
        let has_cases = benchmarks
            .iter()
            .any(|benchmark| benchmark.info.name == target.benchmark);
        self.engines.is_empty()
            || has_cases
                && target
                    .engine
                    .iter()
                    .chain(rival)
                    .all(|engine| self.includes(engine))
    }

    /// Refuses a name that no engine of the `runs` has.
    pub(crate) fn check<'a>(&self, runs: impl IntoIterator<Item = &'a Summary>) -> Result<()> {
        let engines = runs.into_iter().flat_map(|run| run.fields.iter().flatten());
        let known = &Vec::from_iter(engines.map(String::as_str).collect::<BTreeSet<_>>());
        for name in &self.engines {
            let found = known
                .iter()
                .any(|engine| engine == name || engine.split(':').next() == Some(name));
            ensure!(found, unknown_word("engine", name, known));
        }
        if let Some(name) = &self.relative_to {
            ensure!(
                known.contains(&name.as_str()),
                unknown_word("baseline", name, known)
            );
        }
        Ok(())
    }
}

/// A run, boiled down.
#[derive(Debug)]
pub(crate) struct Summary {
    /// The suite's benchmarks have moved to [`Benchmark::info`].
    pub(crate) run: RunInfo,
    /// Those that have samples, in the suite's order.
    pub(crate) benchmarks: Vec<Benchmark>,
    /// The names of each benchmark's engines, also of those that were not selected.
    pub(crate) fields: Vec<Vec<String>>,
    /// Names in the samples that `run.json` does not list, such as "instance `8-Jan`".
    unlisted: Vec<String>,
}

impl Summary {
    /// Summarises samples in memory. `run` may be empty: it only adds order and descriptions.
    pub(crate) fn of(run: &RunInfo, samples: &[Sample]) -> Self {
        let mut collector = Collector::new(run.clone());
        samples.iter().for_each(|sample| collector.add(sample));
        collector.finish(&[], &Selection::default())
    }

    /// Summarises a results folder, of which only `samples.csv` is needed.
    pub(crate) fn read(folder: &Path, selection: &Selection) -> Result<Self> {
        let [samples, info, ceilings] =
            [SAMPLES_FILE, RUN_FILE, CEILING_FILE].map(|name| folder.join(name));
        ensure!(
            samples.is_file(),
            "there is no {}; name a folder that `searchbench run` wrote",
            samples.display()
        );
        let run = if info.exists() {
            read::run_info(&info)?
        } else {
            RunInfo::default()
        };
        let ceilings = if ceilings.exists() {
            read::ceilings(&ceilings)?
        } else {
            Vec::new()
        };
        let mut collector = Collector::new(run);
        read::samples(&samples, |sample| collector.add_from_file(&sample))?;
        let mut summary = collector.finish(&ceilings, selection);
        summary
            .run
            .suite
            .targets
            .retain(|target| selection.covers(target, &summary.benchmarks));
        ensure!(
            !summary.fields.is_empty(),
            "{} has no samples; `searchbench run --resume` completes a run",
            samples.display()
        );
        Ok(summary)
    }

    /// Every case, by benchmark, instance, engine and threads.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &CaseSummary> {
        self.benchmarks
            .iter()
            .flat_map(|benchmark| &benchmark.cases)
    }

    /// The benchmark of this name.
    pub(crate) fn benchmark(&self, name: &str) -> Option<&Benchmark> {
        self.benchmarks
            .iter()
            .find(|benchmark| benchmark.info.name == name)
    }
}

//! Where a summary comes from: samples in memory, or a results folder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::collect::Collector;
use super::{CaseSummary, Selection, Summary};
use crate::names::case_name;
use crate::record::{
    CEILING_FILE, PROGRESS_FILE, RUN_FILE, RunInfo, SAMPLES_FILE, SIMULATED_FILE, Sample,
    Simulated, read,
};

impl Summary {
    /// Summarises samples in memory. `run` may be empty: it only adds order and descriptions.
    pub fn of<'a>(run: &RunInfo, samples: impl IntoIterator<Item = &'a Sample>) -> Self {
        Self::with_simulations(run, samples, Vec::new())
    }

    /// The same with cases on simulated workers.
    pub fn with_simulations<'a>(
        run: &RunInfo,
        samples: impl IntoIterator<Item = &'a Sample>,
        simulations: Vec<Simulated>,
    ) -> Self {
        let mut collector = Collector::new(run.clone());
        collector.simulations = simulations;
        samples.into_iter().for_each(|sample| collector.add(sample));
        collector.finish(&[], &Selection::default())
    }

    /// Summarises a results folder, of which only `samples.csv` is needed.
    pub fn read(folder: &Path, selection: &Selection) -> Result<Self> {
        let [samples, info, ceilings] =
            [SAMPLES_FILE, RUN_FILE, CEILING_FILE].map(|name| folder.join(name));
        ensure!(
            samples.is_file(),
            "there is no {}; name a folder that `searchbench run` wrote",
            samples.display()
        );
        let run = match info.exists() {
            true => read::run_info(&info)?,
            false => RunInfo::default(),
        };
        let ceilings = read::ceilings(&ceilings)?;
        let mut collector = Collector::new(run);
        collector.simulations = read::simulations(&folder.join(SIMULATED_FILE))?;
        read::samples(&samples, |sample| collector.add_from_file(&sample))?;
        let mut summary = collector.finish(&ceilings, selection);
        summary.read_progress(folder)?;
        let targets = &mut summary.run.suite.targets;
        targets.retain(|target| selection.covers(target, &summary.benchmarks));
        ensure!(
            !summary.fields.is_empty(),
            "{} has no samples; `searchbench run --resume` completes a run",
            samples.display()
        );
        Ok(summary)
    }

    fn read_progress(&mut self, folder: &Path) -> Result<()> {
        let (path, mut places) = (folder.join(PROGRESS_FILE), HashMap::new());
        for (place, benchmark) in self.benchmarks.iter().enumerate().filter(|_| path.exists()) {
            let key = |it: &CaseSummary| (it.instance_index as usize, it.entrant());
            places.extend(
                benchmark
                    .cases
                    .iter()
                    .map(|it| (it.name(), (place, key(it)))),
            );
        }
        read::progress(&path, |row| {
            let name = case_name(&row.benchmark, &row.instance, &row.engine, row.threads);
            if let Some((&(place, case), best)) = places.get(&name).zip(row.best) {
                let rounds = self.benchmarks[place].improvements.entry(case).or_default();
                rounds
                    .entry(row.round)
                    .or_default()
                    .push((row.seconds, best));
            }
        })
    }
}

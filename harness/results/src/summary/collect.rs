//! Sorts samples into cases as they stream past, keeping a few numbers of each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::case::Reading;
use super::names::Names;
use super::{Benchmark, CaseSummary, Selection, Summary, simulation};
use crate::record::{
    BenchmarkInfo, Ceiling, EngineInfo, InstanceInfo, RunInfo, Sample, Simulated, Status, Timing,
};
use crate::stats::Stopping;
use crate::units::grouped;

/// The most cases that a results folder may hold.
const MOST_CASES: usize = 1_000_000;
/// The most digits that a spreadsheet keeps of a number.
const SPREADSHEET_DIGITS: usize = 15;

pub(super) struct Collector {
    run: RunInfo,
    names: Names,
    /// In the order of `names`.
    benchmarks: Vec<Pending>,
    cases: usize,
    pub(super) simulations: Vec<Simulated>,
}

impl Collector {
    pub(super) fn new(mut run: RunInfo) -> Self {
        let infos = std::mem::take(&mut run.suite.benchmarks);
        Self {
            run,
            names: Names::listing(infos.iter().map(|info| &info.name)),
            benchmarks: infos.into_iter().map(Pending::new).collect(),
            cases: 0,
            simulations: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, sample: &Sample) {
        let (pending, name) = self.pending(sample);
        self.cases += usize::from(pending.add(name, sample));
    }

    /// Adds a sample that a spreadsheet may have changed.
    pub(super) fn add_from_file(&mut self, sample: &Sample) -> Result<()> {
        self.pending(sample).0.check_answer(sample)?;
        self.add(sample);
        ensure!(
            self.cases <= MOST_CASES,
            "there are more than {} cases; split the file by benchmark",
            grouped(MOST_CASES)
        );
        Ok(())
    }

    fn pending(&mut self, sample: &Sample) -> (&mut Pending, Arc<str>) {
        let index = self.names.index(&sample.benchmark);
        if index == self.benchmarks.len() {
            self.benchmarks.push(Pending::new(BenchmarkInfo {
                name: sample.benchmark.clone(),
                problem: sample.problem.clone(),
                ..BenchmarkInfo::default()
            }));
        }
        (&mut self.benchmarks[index], self.names.name(index))
    }

    pub(super) fn finish(self, ceilings: &[Ceiling], selection: &Selection) -> Summary {
        let mut unlisted = self.names.strangers("benchmark");
        let precision = self.run.suite.precision;
        let stopping = precision.map_or(Stopping::Fixed, |_| Stopping::WhenPrecise);
        let mut fields = Vec::new();
        let mut benchmarks = Vec::new();
        let mut pending = Vec::from_iter(self.benchmarks.into_iter().zip(self.names.places()));
        pending.sort_by_key(|&(_, place)| place);
        let wrong: HashSet<_> = (pending.iter())
            .flat_map(|(pending, _)| pending.wrong_engines(&self.simulations))
            .collect();
        pending.retain(|(pending, _)| !pending.cases.is_empty());
        for (pending, _) in pending {
            unlisted.extend(pending.instances.strangers("instance"));
            unlisted.extend(pending.engines.strangers("engine"));
            let (info, mut cases) = pending.finish(stopping);
            fields.push(info.engines.iter().map(|it| it.name.clone()).collect());
            cases.retain(|case| selection.includes(&case.engine));
            let problem = problem_of(&info);
            for case in &mut cases {
                case.disqualified = wrong.contains(&(problem.clone(), case.engine.clone()));
            }
            if !cases.is_empty() {
                let is_chosen = |it: &&Simulated| selection.includes(&it.engine);
                let chosen = self.simulations.iter().filter(is_chosen);
                let simulations = simulation::sort(&info, chosen);
                let baseline = selection.relative_to.as_deref();
                let mut benchmark = Benchmark::new(info, cases, ceilings, baseline);
                benchmark.simulations = simulations;
                benchmarks.push(benchmark);
            }
        }
        if let Some(precision) = precision {
            (benchmarks.iter_mut()).for_each(|benchmark| benchmark.mark_precise_cases(precision));
        }
        Summary {
            run: self.run,
            benchmarks,
            fields,
            unlisted,
        }
    }
}

/// Samples that name no problem are taken to have one for each benchmark.
fn problem_of(info: &BenchmarkInfo) -> Arc<str> {
    match info.problem.as_str() {
        "" => info.name.as_str().into(),
        problem => problem.into(),
    }
}

/// A benchmark whose samples are still coming.
struct Pending {
    info: BenchmarkInfo,
    instances: Names,
    engines: Names,
    /// From instance, engine and threads to the place in `cases`.
    numbers: HashMap<(u32, u32, u32), u32>,
    cases: Vec<CaseSummary>,
    readings: Vec<Reading>,
    /// Of the instances that `run.json` does not list.
    families: HashMap<String, String>,
}

impl Pending {
    fn new(info: BenchmarkInfo) -> Self {
        Self {
            instances: Names::listing(info.instances.iter().map(|instance| &instance.label)),
            engines: Names::listing(info.engines.iter().map(|engine| &engine.name)),
            info,
            numbers: HashMap::new(),
            cases: Vec::new(),
            readings: Vec::new(),
            families: HashMap::new(),
        }
    }

    /// The problem and the engine of each case with a wrong answer, measured or simulated.
    fn wrong_engines(
        &self,
        simulations: &[Simulated],
    ) -> impl Iterator<Item = (Arc<str>, Arc<str>)> {
        let wrong = self.cases.iter().filter(|case| case.was_wrong());
        let is_wrong =
            |row: &&Simulated| row.status == Status::Wrong && row.benchmark == self.info.name;
        let simulated = simulations
            .iter()
            .filter(is_wrong)
            .map(|row| row.engine.as_str().into());
        let engines = wrong.map(|case| case.engine.clone()).chain(simulated);
        engines.map(|engine| (problem_of(&self.info), engine))
    }

    /// Refuses a row that calls an answer right although `run.json` knows another.
    fn check_answer(&mut self, sample: &Sample) -> Result<()> {
        let place = self.instances.index(&sample.instance);
        let instance = self.info.instances.get(place);
        let engine = self.info.engines.get(self.engines.index(&sample.engine));
        let claims_truth = sample.status == Status::Ok && engine.is_some_and(|engine| engine.exact);
        match (instance.and_then(|instance| instance.known), sample.answer) {
            (Some(known), Some(answer)) if claims_truth && !self.info.agree(answer, known) => {
                let is_long = known.to_string().len() > SPREADSHEET_DIGITS;
                let rounded = is_long && answer.whole().is_some_and(|it| it % 10 == 0);
                if rounded {
                    bail!(
                        "answer `{answer}` has lost digits of {known}; keep the column as text, or use the original file"
                    );
                }
                bail!(
                    "answer `{answer}` is not the known {known}, yet the status is `ok`; restore the answer, or make the status `wrong`"
                )
            }
            _ => Ok(()),
        }
    }

    /// Returns whether the sample is the first of its case.
    fn add(&mut self, benchmark: Arc<str>, sample: &Sample) -> bool {
        let instance = self.instances.index(&sample.instance);
        let engine = self.engines.index(&sample.engine);
        self.info.limit_seconds = self.info.limit_seconds.or(sample.limit_seconds);
        if !sample.family.is_empty() && instance >= self.info.instances.len() {
            self.families
                .insert(sample.instance.clone(), sample.family.clone());
        }
        let next = self.cases.len() as u32;
        let key = (instance as u32, engine as u32, sample.threads as u32);
        let case = *self.numbers.entry(key).or_insert(next);
        if case == next {
            let (instance, engine) = (
                (key.0, self.instances.name(instance)),
                (key.1, self.engines.name(engine)),
            );
            self.cases.push(CaseSummary::named(
                benchmark,
                instance,
                engine,
                sample.threads,
            ));
        }
        self.cases[case as usize].absorb(sample);
        self.readings.extend(Reading::of(sample, case));
        case == next
    }

    /// The description, completed from the samples, and the cases in its order.
    fn finish(mut self, stopping: Stopping) -> (BenchmarkInfo, Vec<CaseSummary>) {
        drop(self.numbers);
        self.readings.sort_unstable_by(|a, b| {
            (a.case, a.round)
                .cmp(&(b.case, b.round))
                .then(a.seconds.total_cmp(&b.seconds))
        });
        let mut readings = self.readings.as_slice();
        let (instance_places, engine_places) = (self.instances.places(), self.engines.places());
        let (has_gaps, is_whole) = (self.info.has_gaps(), |it: &&CaseSummary| {
            it.timing == Some(Timing::Process)
        });
        // An engine has one clock, so it is timed by its process as soon as any of its samples is.
        let timed_whole: HashSet<u32> = self
            .cases
            .iter()
            .filter(is_whole)
            .map(|it| it.engine_index)
            .collect();
        for (case, number) in self.cases.iter_mut().zip(0..) {
            let own = readings.partition_point(|reading| reading.case == number);
            if timed_whole.contains(&case.engine_index)
                && readings[..own].iter().any(Reading::has_process)
            {
                case.timing = Some(Timing::Process);
            }
            case.conclude(&readings[..own], stopping, has_gaps);
            readings = &readings[own..];
            case.instance_index = instance_places[case.instance_index as usize];
            case.engine_index = engine_places[case.engine_index as usize];
        }
        self.cases
            .sort_unstable_by_key(|case| (case.instance_index, case.entrant()));
        self.info
            .instances
            .extend(self.instances.unlisted().map(|label| InstanceInfo {
                label: label.to_owned(),
                size: label.parse().ok(),
                family: self.families.remove(label),
                ..InstanceInfo::default()
            }));
        self.info
            .engines
            .extend(self.engines.unlisted().map(|name| EngineInfo {
                name: name.to_owned(),
                exact: true,
                ..EngineInfo::default()
            }));
        (self.info, self.cases)
    }
}

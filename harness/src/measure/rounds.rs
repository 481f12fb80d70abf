//! Takes a suite's samples, round by round, and has each stored as it comes.

use std::collections::HashSet;

use anyhow::Result;

use super::judge::Judge;
use super::{Executor, plan};
use crate::record::{Ceiling, Checked, Rows, Sample, Status, Store, TraceRow};
use crate::suite::{Suite, SuiteCase};

/// With more rows than this, rewriting them for each dispute would take quadratic time, so verdicts
/// wait for the end of the round.
const PROMPT_ROWS: usize = 2000;

/// Takes every sample of `suite` and returns them judged, storing nothing.
pub(crate) fn collect(suite: &Suite, executor: &dyn Executor) -> Result<Vec<Sample>> {
    struct Nowhere;
    impl Store for Nowhere {}
    let mut store = Nowhere;
    let mut session = Session::new(suite, executor, &mut store, Rows::default());
    session.ceiling_cases.clear();
    session.run(&mut |_, _| ())
}

/// A run of a suite, which may continue an earlier one.
pub(crate) struct Session<'a> {
    suite: &'a Suite,
    executor: &'a dyn Executor,
    store: &'a mut dyn Store,
    judge: Judge,
    samples: Vec<Sample>,
    ceiling_cases: Vec<SuiteCase<'a>>,
    /// Case and round.
    taken: HashSet<(CaseKey, u32)>,
    /// Benchmark, threads and round.
    ceilings: HashSet<(String, usize, u32)>,
    /// Cases that timed out, crashed or were skipped. Later rounds leave them out.
    given_up: HashSet<CaseKey>,
}

type CaseKey = (String, String, String, usize);

fn key(sample: &Sample) -> CaseKey {
    let [benchmark, instance, engine] =
        [&sample.benchmark, &sample.instance, &sample.engine].map(String::clone);
    (benchmark, instance, engine, sample.threads)
}

impl<'a> Session<'a> {
    /// Continues from the `earlier` rows, which `store` already holds.
    pub(crate) fn new(
        suite: &'a Suite,
        executor: &'a dyn Executor,
        store: &'a mut dyn Store,
        earlier: Rows,
    ) -> Self {
        let ceiling = |row: Ceiling| (row.benchmark, row.threads, row.round);
        let mut session = Self {
            suite,
            executor,
            store,
            judge: Judge::new(&suite.info),
            samples: Vec::new(),
            ceiling_cases: plan::ceiling_cases(&suite.cases()),
            taken: HashSet::new(),
            ceilings: earlier.ceilings.into_iter().map(ceiling).collect(),
            given_up: HashSet::new(),
        };
        for sample in earlier.samples {
            session.judge.hear(&sample);
            session.remember(sample);
        }
        session
    }

    /// Takes the samples that are missing, and returns all of them. `announce` hears of each case
    /// and round before its turn.
    pub(crate) fn run(mut self, announce: &mut dyn FnMut(&SuiteCase, u32)) -> Result<Vec<Sample>> {
        let cases = self.suite.cases();
        let rounds = cases.iter().map(SuiteCase::rounds).max();
        for round in 1..=rounds.unwrap_or(0) {
            let order = plan::round_order(&cases, self.suite.seed, round);
            let measured = order.iter().try_for_each(|case| {
                announce(case, round);
                self.step(case, round)
            });
            // An interrupted round gets its verdicts too.
            measured.and(self.settle())?;
        }
        Ok(self.samples)
    }

    fn step(&mut self, case: &SuiteCase, round: u32) -> Result<()> {
        let key = key(&case.blank_sample());
        if self.given_up.contains(&key) {
            return Ok(());
        }
        let mut seconds = None;
        if !self.taken.contains(&(key, round)) {
            let sample = self.executor.sample(case)?;
            seconds = sample.seconds;
            self.record(Sample { round, ..sample })?;
            if seconds.is_none() {
                return Ok(());
            }
        }
        if self.ceiling_cases.iter().any(|other| other.is(case)) {
            self.measure_ceilings(case, round, seconds)?;
        }
        Ok(())
    }

    fn record(&mut self, mut sample: Sample) -> Result<()> {
        self.judge.hear(&sample);
        self.judge.rule(&mut sample);
        self.store.add_sample(&sample)?;
        // A dispute may overturn stored rows, which must not pass for right if we are killed.
        let is_disputed = sample.status == Status::Wrong && sample.checked == Checked::Agreed;
        self.remember(sample);
        if is_disputed && self.samples.len() <= PROMPT_ROWS {
            self.settle()?;
        }
        Ok(())
    }

    fn remember(&mut self, sample: Sample) {
        if !matches!(sample.status, Status::Ok | Status::Wrong) {
            self.given_up.insert(key(&sample));
        }
        self.taken.insert((key(&sample), sample.round));
        self.samples.push(sample);
    }

    /// Brings the verdicts on earlier rows up to date.
    fn settle(&mut self) -> Result<()> {
        let mut changed = false;
        for sample in &mut self.samples {
            changed |= self.judge.rule(sample);
        }
        if changed {
            self.store.replace_samples(&self.samples)?;
        }
        Ok(())
    }

    /// `alone` is the time of the sample just taken, unless it dates from before a resumption.
    fn measure_ceilings(
        &mut self,
        case: &SuiteCase,
        round: u32,
        mut alone: Option<f64>,
    ) -> Result<()> {
        let benchmark = case.benchmark;
        for &threads in benchmark.threads.iter().filter(|&&threads| threads > 1) {
            if !(self.ceilings).insert((benchmark.name.clone(), threads, round)) {
                continue;
            }
            if alone.is_none() {
                alone = self.executor.sample(case)?.seconds;
            }
            let together = harmonic_mean(&self.executor.together(case, threads)?);
            if let Some((alone_seconds, together_seconds)) = alone.zip(together) {
                self.store.add_ceiling(&Ceiling {
                    benchmark: benchmark.name.clone(),
                    instance: case.instance.label.clone(),
                    engine: case.engine.name.clone(),
                    threads,
                    round,
                    alone_seconds,
                    together_seconds,
                })?;
            }
        }
        Ok(())
    }
}

/// Of the times, so that the processes' rates add up. `None` unless all have one.
fn harmonic_mean(samples: &[Sample]) -> Option<f64> {
    let rates = samples.iter().map(|sample| Some(1.0 / sample.seconds?));
    let rate: f64 = rates.sum::<Option<f64>>()?;
    (!samples.is_empty()).then(|| samples.len() as f64 / rate)
}

/// Traces the cases that ask for it. `warn` hears of each one that leaves no rows.
pub(crate) fn trace(
    suite: &Suite,
    executor: &dyn Executor,
    warn: &mut dyn FnMut(String),
) -> Result<Vec<TraceRow>> {
    let mut rows = Vec::new();
    for case in plan::traced_cases(&suite.cases()) {
        match executor.trace(&case)? {
            Ok(spans) if spans.is_empty() => warn(format!("{case} records no spans to trace")),
            Ok(spans) => rows.extend(spans),
            Err(cause) => warn(format!("{case} was not traced: {cause}")),
        }
    }
    Ok(rows)
}

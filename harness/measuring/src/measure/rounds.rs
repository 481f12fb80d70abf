//! Takes a suite's samples, round by round, and has each stored as it comes.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use searchbench_results::record::{Ceiling, Checked, Sample, Status, Store, Tables, Timing};

use super::judge::Judge;
use super::plan::CaseKey;
use super::{Executor, plan, precision};
use crate::suite::{MAX_ROUNDS, MAX_SAMPLES, Suite, SuiteCase};

/// With more rows than this, rewriting them for each dispute would take quadratic time, so verdicts
/// wait for the end of the round.
const PROMPT_ROWS: usize = 2000;

/// A case that is unsolved this many times, and never solved, is taken to be far from its limit's edge.
/// Once would not do, since a case at the edge is unsolved every other time.
const HOPELESS_AFTER: u32 = 2;

/// Takes every sample of `suite` and returns them judged, storing nothing.
pub fn collect(suite: &Suite, executor: &dyn Executor) -> Result<Vec<Sample>> {
    let mut store = Tables::default();
    let mut session = Session::new(suite, executor, &mut store, Tables::default());
    session.ceiling_cases.clear();
    session.run(&mut |_, _| ())
}

/// A run of a suite, which may continue an earlier one.
pub struct Session<'a> {
    suite: &'a Suite,
    executor: &'a dyn Executor,
    store: &'a mut dyn Store,
    judge: Judge<'a>,
    samples: Vec<Sample>,
    ceiling_cases: Vec<SuiteCase<'a>>,
    /// Case and round.
    taken: HashSet<(CaseKey, u32)>,
    /// Benchmark, threads and round.
    ceilings: HashSet<(String, usize, u32)>,
    /// Cases that timed out, crashed, ran out of memory or were skipped. Later rounds leave them out.
    given_up: HashSet<CaseKey>,
    /// How often each case was unsolved, and whether it was ever solved.
    attempts: HashMap<CaseKey, (u32, bool)>,
    /// By benchmark, the engines that once gave no time of their own, and so are always timed whole.
    timed_whole: HashSet<(String, String)>,
    sitting: Option<u32>,
    /// Whether the store still holds rows that are to be taken again.
    is_stale: bool,
    /// Whether there is time for more rounds than the suite's own.
    has_budget: &'a dyn Fn() -> bool,
}

fn key(sample: &Sample) -> CaseKey {
    let [benchmark, instance, engine] =
        [&sample.benchmark, &sample.instance, &sample.engine].map(String::clone);
    (benchmark, instance, engine, sample.threads)
}

fn engine_key(sample: &Sample) -> (String, String) {
    (sample.benchmark.clone(), sample.engine.clone())
}

impl<'a> Session<'a> {
    /// Continues from the `earlier` rows, which `store` already holds. Samples that failed for an
    /// outside cause, such as a full disk or a missing program, are taken again.
    pub fn new(
        suite: &'a Suite,
        executor: &'a dyn Executor,
        store: &'a mut dyn Store,
        earlier: Tables,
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
            attempts: HashMap::new(),
            timed_whole: HashSet::new(),
            sitting: None,
            is_stale: false,
            has_budget: &|| false,
        };
        for sample in earlier.samples {
            let was_missing = sample.status == Status::Skipped && suite.is_program(&sample.engine);
            if was_missing || sample.failed_through_surroundings() {
                session.is_stale = true;
                continue;
            }
            session.judge.hear(&sample);
            session.remember(sample);
        }
        session
    }

    /// Lets the suite's precision add rounds, for as long as `has_budget` says so.
    pub fn within(self, has_budget: &'a dyn Fn() -> bool) -> Self {
        Self { has_budget, ..self }
    }

    /// Marks the new samples as those of a later `sitting`.
    pub fn in_sitting(self, sitting: Option<u32>) -> Self {
        Self { sitting, ..self }
    }

    /// Takes the samples that are missing, and returns all of them. `announce` hears of each case
    /// and round before its turn.
    pub fn run(mut self, announce: &mut dyn FnMut(&SuiteCase, u32)) -> Result<Vec<Sample>> {
        let cases = self.suite.cases();
        let rounds = cases.iter().map(SuiteCase::rounds).max();
        let rounds = rounds.unwrap_or(0);
        self.settle()?;
        for round in 1..=rounds {
            let order =
                plan::round_order(&cases, self.suite.seed, round, |it| round <= it.rounds());
            let measured = order.iter().flatten().try_for_each(|case| {
                announce(case, round);
                self.step(case, round)
            });
            // An interrupted round gets its verdicts too.
            measured.and(self.settle())?;
        }
        let refined = self.refine(&cases, rounds, announce);
        refined.and(self.settle())?;
        Ok(self.samples)
    }

    /// Adds rounds for the cases whose intervals are wider than the precision. The budget is checked
    /// only between instances, so that every sample has its partners from the same round.
    fn refine(
        &mut self,
        cases: &[SuiteCase],
        rounds: u32,
        announce: &mut dyn FnMut(&SuiteCase, u32),
    ) -> Result<()> {
        let mut done = 0;
        while (self.has_budget)() {
            let wanted = precision::cases_to_refine(&self.suite.info, &self.samples, done);
            if wanted.is_empty() {
                break;
            }
            for _ in 0..precision::rounds_until_next_look(done) {
                done += 1;
                let round_of = |case: &SuiteCase| case.benchmark.rounds + done;
                let takes_part = |case: &SuiteCase| {
                    round_of(case) <= case.engine.rounds(MAX_ROUNDS)
                        && wanted.contains(&key(&case.blank_sample()))
                };
                for group in plan::round_order(cases, self.suite.seed, rounds + done, takes_part) {
                    if !(self.has_budget)() || self.samples.len() as u64 >= MAX_SAMPLES {
                        return Ok(());
                    }
                    for case in &group {
                        announce(case, round_of(case));
                        self.step(case, round_of(case))?;
                    }
                }
            }
            self.settle()?;
        }
        Ok(())
    }

    fn step(&mut self, case: &SuiteCase, round: u32) -> Result<()> {
        let (key, case) = (key(&case.blank_sample()), &SuiteCase { round, ..*case });
        let (unsolved, was_solved) = self.attempts.get(&key).copied().unwrap_or_default();
        let is_hopeless = unsolved >= HOPELESS_AFTER && !was_solved && !case.benchmark.has_seeds;
        if is_hopeless || self.given_up.contains(&key) {
            return Ok(());
        }
        let mut alone = None;
        if !self.taken.contains(&(key, round)) {
            let (sample, sitting) = (self.executor.sample(case)?, self.sitting);
            self.record(Sample {
                round,
                sitting,
                ..sample.clone()
            })?;
            if sample.seconds.and(sample.answer).is_none() {
                return Ok(());
            }
            alone = Some(sample);
        }
        if unsolved == 0 && self.ceiling_cases.iter().any(|other| other.is(case)) {
            self.measure_ceilings(case, round, alone)?;
        }
        Ok(())
    }

    fn record(&mut self, mut sample: Sample) -> Result<()> {
        self.judge.hear(&sample);
        self.judge.rule(&mut sample);
        if self.timed_whole.contains(&engine_key(&sample)) {
            sample.use_process_clock();
        }
        self.store.add_sample(&sample)?;
        sample.improvements = Vec::new();
        // A dispute may overturn stored rows, which must not pass for right if we are killed.
        let is_disputed = sample.status == Status::Wrong && sample.checked == Checked::Agreed;
        self.remember(sample);
        if is_disputed && self.samples.len() <= PROMPT_ROWS {
            self.settle()?;
        }
        Ok(())
    }

    fn remember(&mut self, sample: Sample) {
        if !matches!(sample.status, Status::Ok | Status::Unsolved | Status::Wrong) {
            self.given_up.insert(key(&sample));
        }
        let (unsolved, was_solved) = self.attempts.entry(key(&sample)).or_default();
        *unsolved += u32::from(sample.answer.is_none());
        *was_solved |= sample.answer.is_some();
        if sample.timing == Some(Timing::Process) {
            self.timed_whole.insert(engine_key(&sample));
        }
        self.taken.insert((key(&sample), sample.round));
        self.samples.push(sample);
    }

    /// Brings the verdicts and the clocks of earlier rows up to date.
    fn settle(&mut self) -> Result<()> {
        let mut changed = std::mem::take(&mut self.is_stale);
        for sample in &mut self.samples {
            changed |= self.judge.rule(sample);
            if !self.timed_whole.is_empty() && self.timed_whole.contains(&engine_key(sample)) {
                changed |= sample.use_process_clock();
            }
        }
        if changed {
            self.store.replace_samples(&self.samples)?;
        }
        Ok(())
    }

    /// `alone` is the sample just taken, unless it dates from before a resumption.
    fn measure_ceilings(
        &mut self,
        case: &SuiteCase,
        round: u32,
        mut alone: Option<Sample>,
    ) -> Result<()> {
        let benchmark = case.benchmark;
        for &threads in benchmark.threads.iter().filter(|&&threads| threads > 1) {
            if !(self.ceilings).insert((benchmark.name.clone(), threads, round)) {
                continue;
            }
            let alone = match &alone {
                Some(alone) => alone,
                None => alone.insert(self.executor.sample(case)?),
            };
            let copies = self.executor.together(case, threads)?;
            // Copies of an outside program may spoil each other's files, or give no time of their own.
            let is_like = |copy: &Sample| {
                copy.timing == alone.timing && (copy.answer == alone.answer || !case.engine.exact)
            };
            let together = harmonic_mean(&copies).filter(|_| copies.iter().all(is_like));
            if let Some((alone_seconds, together_seconds)) = alone.seconds.zip(together) {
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

/// The harmonic mean of the times, because the rates of the processes add, not their times. `None`
/// unless all have one.
fn harmonic_mean(samples: &[Sample]) -> Option<f64> {
    let rates = samples.iter().map(|sample| Some(1.0 / sample.seconds?));
    let rate: f64 = rates.sum::<Option<f64>>()?;
    (!samples.is_empty()).then(|| samples.len() as f64 / rate)
}

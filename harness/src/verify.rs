//! Puts one engine through a problem's awkward cases, the smallest first.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use searchbench_engines::Answer;

use crate::measure::{Executor, Processes};
use crate::record::{BenchmarkInfo, EngineInfo, InstanceInfo, Sample, Status};
use crate::registry::AnyProblem;
use crate::suite::{Placeholders, Program, SuiteCase, mentions};

/// One, an even and an odd count, and more threads than a small instance has work for.
const THREADS: [usize; 4] = [1, 2, 3, 8];

/// An engine to verify on one problem.
pub(crate) struct Subject<'a> {
    pub problem: &'a dyn AnyProblem,
    pub engine: EngineInfo,
    /// An outside program, with the instances that its suite gives it.
    pub program: Option<(&'a Program, &'a [InstanceInfo])>,
}

/// What [`verify`] found.
#[derive(Debug, Default)]
pub(crate) struct Verification {
    /// Cases answered rightly, or by an inexact engine at all.
    pub passed: usize,
    /// Cases that ran well but had no answer to be held against.
    pub unchecked: usize,
    /// The reason for each case that the engine would not take.
    pub refusals: Vec<String>,
    /// The largest error of an inexact engine.
    pub worst_error: u128,
    /// The smallest case that fails, and its sample.
    pub failure: Option<(InstanceInfo, Sample)>,
}

/// Runs the cases whose label contains `filter`, until one fails.
pub(crate) fn verify(
    subject: &Subject,
    filter: &str,
    timeout: Duration,
    executor: &Processes,
) -> Result<Verification> {
    let benchmark = BenchmarkInfo {
        problem: subject.problem.name().to_owned(),
        timeout_seconds: timeout.as_secs_f64(),
        ..BenchmarkInfo::default()
    };
    let mut instances = subject.problem.awkward_cases()?;
    instances.retain(|instance| instance.label.contains(filter) && subject.understands(instance));
    let mut found = Verification::default();
    for (index, instance) in instances.iter().enumerate() {
        let case = SuiteCase {
            benchmark: &benchmark,
            instance,
            engine: &subject.engine,
            threads: 1,
            program: subject.program.map(|(program, _)| program),
            min_time: Duration::ZERO,
            traced: false,
        };
        let right = right_answer(&case, subject.problem, executor)?;
        let other = &instances[index.checked_sub(1).unwrap_or(instances.len() - 1)];
        for &threads in subject.engine.threads(&THREADS) {
            let sample = executor.reuse(&SuiteCase { threads, ..case }, &other.value)?;
            if let Some(failed) = found.count(sample, right, subject.engine.exact) {
                found.failure = Some((instance.clone(), failed));
                return Ok(found);
            }
        }
    }
    Ok(found)
}

impl Subject<'_> {
    /// An outside program is spared a feature that its suite never uses and its command does not
    /// name, such as queens that are placed beforehand.
    fn understands(&self, instance: &InstanceInfo) -> bool {
        let Some((program, usual)) = self.program else {
            return true;
        };
        let features = |instance| {
            let values = Placeholders::for_case(self.problem, instance, 1, Path::new(""));
            values.map(|values| values.in_use()).unwrap_or_default()
        };
        features(instance).iter().all(|feature| {
            mentions(&program.command, feature)
                || usual.iter().any(|it| features(it).contains(feature))
        })
    }
}

impl Verification {
    /// Counts a sample in, or returns it if it fails.
    fn count(&mut self, sample: Sample, right: Option<Answer>, exact: bool) -> Option<Sample> {
        match (sample.status, sample.answer.zip(right)) {
            (Status::Skipped, _) => self.refusals.push(sample.error),
            (Status::Ok, None) => self.unchecked += 1,
            (Status::Ok, Some((answer, right))) if exact && answer != right => {
                return Some(Sample {
                    status: Status::Wrong,
                    error: format!("answered {answer}, but the right answer is {right}"),
                    ..sample
                });
            }
            (Status::Ok, Some((answer, right))) => {
                self.passed += 1;
                self.worst_error = self.worst_error.max(answer.abs_diff(right));
            }
            _ => return Some(sample),
        }
        None
    }
}

/// The known answer, or else that of the plainest other engine that gives one.
fn right_answer(
    case: &SuiteCase,
    problem: &dyn AnyProblem,
    executor: &Processes,
) -> Result<Option<Answer>> {
    if case.instance.known.is_some() {
        return Ok(case.instance.known);
    }
    let own_name = case.engine.name.split(':').next();
    for rung in problem.engines() {
        if !rung.exact || Some(rung.name) == own_name {
            continue;
        }
        let sample = executor.sample(&SuiteCase {
            engine: &problem.engine(rung.name)?,
            program: None,
            ..*case
        })?;
        if sample.status == Status::Ok {
            return Ok(sample.answer);
        }
    }
    Ok(None)
}

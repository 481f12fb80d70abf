//! Puts one engine through a problem's awkward cases, the smallest first.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use searchbench_kit::{Audit, Value};
use searchbench_results::filter::Filter;
use searchbench_results::names::without_parameters;
use searchbench_results::record::{BenchmarkInfo, EngineInfo, InstanceInfo, Sample, Status};

use crate::measure::{Executor, Processes};
use crate::runner::{AnyProblem, RunnerProblem};
use crate::suite::{Placeholders, Program, SuiteCase};

/// One, an even and an odd count, and more threads than a small instance has work for.
const THREADS: [usize; 4] = [1, 2, 3, 8];
/// An engine that hangs everywhere would otherwise take the whole time-out on every case.
const MOST_TIMEOUTS: usize = 3;

/// An engine to verify on one problem.
pub struct Subject<'a> {
    pub problem: &'a RunnerProblem,
    pub engine: EngineInfo,
    /// An outside program, with the instances that its suite gives it.
    pub program: Option<(&'a Program, &'a [InstanceInfo])>,
}

/// What [`verify`] found.
#[derive(Debug, Default)]
pub struct Verification {
    /// Cases answered rightly, or by an inexact engine at all.
    pub passed: usize,
    /// Cases that ran well but had no answer to be held against.
    pub unchecked: usize,
    /// Instances whose bounds held in a search without pruning, of the whole tree and of a part.
    pub audited: usize,
    pub partly_audited: usize,
    /// The reason for each case that the engine would not take.
    pub refusals: Vec<String>,
    /// The largest error of an inexact engine.
    pub worst_error: f64,
    /// One for each kind, in the order in which they showed.
    pub failures: Vec<FailureKind>,
    /// Instances that an outside program was spared.
    pub spared: usize,
    /// Instances that were left out after too many time-outs.
    pub untried: usize,
    /// The name of a case that the filter left out.
    pub filtered: Option<String>,
}

/// Failures that look alike.
#[derive(Debug)]
pub struct FailureKind {
    /// The smallest instance that fails in this way, and its sample.
    pub instance: InstanceInfo,
    pub sample: Sample,
    /// The labels of the others.
    pub others: Vec<String>,
}

/// Runs the `given` instances, or else the awkward ones, as far as the `filter` keeps them.
/// An instance stops at the first thread count that fails.
pub fn verify(
    subject: &Subject,
    given: Vec<InstanceInfo>,
    filter: &Filter,
    timeout: Duration,
    executor: &Processes,
) -> Result<Verification> {
    let benchmark = BenchmarkInfo {
        name: subject.problem.name().to_owned(),
        problem: subject.problem.name().to_owned(),
        timeout_seconds: timeout.as_secs_f64(),
        ..BenchmarkInfo::default()
    };
    let awkward = match given.is_empty() {
        true => subject.problem.awkward_instances()?,
        false => given,
    };
    let (instances, spared): (Vec<_>, Vec<_>) =
        awkward.into_iter().partition(|it| subject.understands(it));
    let mut found = Verification {
        spared: spared.len(),
        ..Verification::default()
    };
    let mut timeouts = 0;
    for (index, instance) in instances.iter().enumerate() {
        let case = |&threads: &usize| SuiteCase {
            benchmark: &benchmark,
            instance,
            engine: &subject.engine,
            threads,
            program: subject.program.map(|(program, _)| program),
            min_time: Duration::ZERO,
            traced: false,
            round: 1,
        };
        let cases = subject.engine.threads(&THREADS).iter().map(case);
        let (cases, dropped): (Vec<_>, Vec<_>) =
            cases.partition(|case| filter.keeps(&case.to_string()));
        found.filtered = dropped.first().map(SuiteCase::to_string).or(found.filtered);
        if cases.is_empty() || timeouts == MOST_TIMEOUTS {
            found.untried += usize::from(!cases.is_empty());
            continue;
        }
        let right = right_answer(&case(&1), subject.problem, executor)?;
        let other = &instances[index.checked_sub(1).unwrap_or(instances.len() - 1)];
        for case in &cases {
            let (sample, audit) = executor.reuse(case, other.payload())?;
            found.audited += usize::from(audit == Audit::Whole);
            found.partly_audited += usize::from(audit == Audit::Part);
            if let Some(failed) = found.count(sample, right, subject) {
                timeouts += usize::from(failed.status == Status::Timeout);
                found.add_failure(instance, failed);
                break;
            }
        }
    }
    Ok(found)
}

/// What failures of one kind share: the status, whether threads are needed, and the error less any
/// word with a digit in it, such as an answer or a square.
fn kind_of(sample: &Sample) -> (Status, bool, Vec<&str>) {
    let words = sample.error.split(' ');
    let words = words.filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
    (sample.status, sample.threads > 1, words.collect())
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
            program.takes(feature) || usual.iter().any(|it| features(it).contains(feature))
        })
    }
}

impl Verification {
    /// Whether any case got as far as the engine.
    pub fn has_tried(&self) -> bool {
        self.passed + self.unchecked + self.refusals.len() + self.failures.len() > 0
    }

    fn add_failure(&mut self, instance: &InstanceInfo, sample: Sample) {
        match self
            .failures
            .iter_mut()
            .find(|it| kind_of(&it.sample) == kind_of(&sample))
        {
            Some(kind) => kind.others.push(instance.label.clone()),
            None => self.failures.push(FailureKind {
                instance: instance.clone(),
                sample,
                others: Vec::new(),
            }),
        }
    }

    /// Counts a sample in, or returns it if it fails.
    fn count(
        &mut self,
        sample: Sample,
        right: Option<Reference>,
        subject: &Subject,
    ) -> Option<Sample> {
        let listing = subject.problem.listing();
        let is_wrong = |answer: Value, right| {
            let beats = listing.goal.is_some_and(|goal| goal.prefers(answer, right));
            (subject.engine.exact || beats) && !answer.agrees_with(right, listing.tolerance)
        };
        match (sample.status, sample.answer.zip(right)) {
            (Status::Skipped, _) => self.refusals.push(sample.error),
            (Status::Ok, Some((answer, Reference { right, .. }))) if is_wrong(answer, right) => {
                return Some(Sample {
                    status: Status::Wrong,
                    error: format!("answered {answer}, but the right answer is {right}"),
                    ..sample
                });
            }
            (
                Status::Ok,
                Some((
                    answer,
                    Reference {
                        right,
                        confirms: true,
                    },
                )),
            ) => {
                self.passed += 1;
                if !subject.engine.exact {
                    self.worst_error = self
                        .worst_error
                        .max((answer.to_f64() - right.to_f64()).abs());
                }
            }
            (Status::Ok, _) => self.unchecked += 1,
            _ => return Some(sample),
        }
        None
    }
}

/// What an answer is held against.
#[derive(Clone, Copy)]
struct Reference {
    right: Value,
    /// False if it comes from the same implementation, which can only show an answer to be wrong.
    confirms: bool,
}

/// The known answer, or else that of the plainest other engine that gives one. Independent engines
/// are asked first.
fn right_answer(
    case: &SuiteCase,
    problem: &RunnerProblem,
    executor: &Processes,
) -> Result<Option<Reference>> {
    if let Some(right) = case.instance.known {
        return Ok(Some(Reference {
            right,
            confirms: true,
        }));
    }
    let own_name = without_parameters(&case.engine.name);
    let rungs = problem
        .engines()
        .into_iter()
        .filter(|rung| rung.exact && rung.name != own_name);
    let mut others = rungs
        .map(|rung| problem.engine(rung.name))
        .collect::<Result<Vec<_>, _>>()?;
    let is_independent = |other: &EngineInfo| other.implementation != case.engine.implementation;
    others.sort_by_key(|other| !is_independent(other));
    for engine in &others {
        let sample = executor.sample(&SuiteCase {
            engine,
            program: None,
            ..*case
        })?;
        if let (Status::Ok, Some(right)) = (sample.status, sample.answer) {
            let confirms = is_independent(engine);
            return Ok(Some(Reference { right, confirms }));
        }
    }
    Ok(None)
}

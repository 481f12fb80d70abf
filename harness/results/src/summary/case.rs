//! One engine on one instance with one number of threads, over all rounds.

use std::sync::Arc;

use searchbench_kit::Value;

use super::metric::Figures;
use super::{Entrant, Metric, Rank, Scaling};
use crate::names::case_name;
use crate::record::{BenchmarkInfo, Checked, Sample, Status, Timing};
use crate::stats::{self, Estimate, Stopping};

/// The bits of a round's number, above which a [`CaseSummary::times`] keeps its sitting.
const ROUND_BITS: u32 = 24;

/// A case's samples, boiled down. Unless its status is `ok`, it has no time.
#[derive(Clone, Debug, Default)]
pub struct CaseSummary {
    pub benchmark: Arc<str>,
    pub instance: Arc<str>,
    pub engine: Arc<str>,
    pub threads: usize,
    /// Its place among the benchmark's instances.
    pub(super) instance_index: u32,
    pub(super) engine_index: u32,
    /// The gravest of its samples': one wrong answer spoils them all. It is `unsolved` unless most were solved.
    pub status: Status,
    pub error: Box<str>,
    /// Whether its engine gave a wrong answer to this problem anywhere in the run. Such a case keeps
    /// its own figures, but has no rank and takes part in no ratio.
    pub disqualified: bool,
    pub answer: Option<Value>,
    /// For an inexact engine, the error that is furthest from 0.
    pub answer_error: Option<Value>,
    /// The best value of any round, and the mean over the rounds of how far theirs are from the best known.
    pub best: Option<Value>,
    pub gap: Option<f64>,
    /// Each round's answer, or else its best value. It is empty unless the problem has gaps.
    pub(super) values: Box<[Option<Value>]>,
    pub checked: Checked,
    pub timing: Option<Timing>,
    /// How many rows it has, failed ones included.
    pub samples: usize,
    unsolved_samples: usize,
    /// `(round, seconds)` in rising order. The rounds of a later sitting have higher numbers.
    pub times: Box<[(u32, f64)]>,
    pub seconds: Option<Estimate>,
    /// The lower median, which is a count that did occur.
    pub nodes: Option<u64>,
    /// The nodes of each round; empty if all counted the same.
    pub(super) varying_nodes: Box<[u64]>,
    figures: Figures,
    /// What its count of instructions covers.
    pub counting: Option<Timing>,
    /// How many of its samples report far less time than their process took.
    pub(super) understated_samples: u32,
    /// CPUs that it moved to, although it was pinned to others.
    pub stray_cpus: Box<str>,
    /// What was doubtful in reading its figures.
    pub warning: Box<str>,
    /// The engine's own counters, or the last in order if they vary.
    pub(super) counters: Box<str>,
    pub(super) stopping: Stopping,
    /// Whether its ratios are as precise as the run asked, if it asked.
    pub meets_precision: Option<bool>,
    /// The baseline's time over its own.
    pub speed: Option<Estimate>,
    /// Its place among the cases of its instance.
    pub rank: Option<Rank>,
    /// Set on more than one thread.
    pub scaling: Option<Box<Scaling>>,
}

impl CaseSummary {
    /// As in `queens/12/simd/t1`.
    pub fn name(&self) -> String {
        case_name(&self.benchmark, &self.instance, &self.engine, self.threads)
    }

    pub fn entrant(&self) -> Entrant {
        Entrant {
            engine: self.engine_index as usize,
            threads: self.threads,
        }
    }

    pub fn figure(&self, metric: Metric) -> Option<f64> {
        self.figures[metric as usize]
    }

    pub fn is_ok(&self) -> bool {
        self.status == Status::Ok
    }

    /// Whether it finished, and its engine was never wrong.
    pub fn competes(&self) -> bool {
        self.is_ok() && !self.disqualified
    }

    pub fn was_wrong(&self) -> bool {
        self.status == Status::Wrong
    }

    /// Whether every round counted the same nodes.
    pub fn nodes_repeat(&self) -> bool {
        self.varying_nodes.is_empty()
    }

    pub fn nodes_per_second(&self) -> Option<Estimate> {
        let nodes = self.nodes.filter(|&nodes| nodes > 0)? as f64;
        Some(self.seconds?.map(|seconds| nodes / seconds))
    }

    /// How many times as fast as `other` it is, round by round, if both compete.
    pub fn speed_against(&self, other: &Self) -> Option<Estimate> {
        if !(self.competes() && other.competes()) {
            return None;
        }
        let ratios = stats::paired_ratios(&other.times, &self.times);
        (self
            .stopping
            .median(ratios)
            .filter(|_| self.ran_beside(other)))
        .or_else(|| Some(stats::ratio_of_medians(other.seconds?, self.seconds?)))
    }

    /// Whether the two were measured in the same sittings, so that their rounds pair up.
    pub fn ran_beside(&self, other: &Self) -> bool {
        let start = |case: &Self| Some(case.times.first()?.0 >> ROUND_BITS);
        start(self)
            .zip(start(other))
            .is_none_or(|(own, other)| own == other)
    }

    /// How many samples a comparison with `other` rests on.
    pub fn samples_against(&self, other: &Self) -> usize {
        self.times.len().min(other.times.len())
    }

    /// Its nodes over those of `other`, which must count the same thing.
    pub(super) fn nodes_against(&self, other: &Self) -> Option<Estimate> {
        Some(stats::ratio_of_medians(
            self.node_estimate()?,
            other.node_estimate()?,
        ))
    }

    /// What its threads bought, if it has several and competes.
    pub(super) fn scaling_against(
        &self,
        alone: Option<&Self>,
        best_serial: Option<&Self>,
        ceiling: Option<Estimate>,
    ) -> Option<Scaling> {
        (self.threads > 1 && self.competes()).then(|| Scaling {
            threads: self.threads,
            speedup: alone.and_then(|alone| self.speed_against(alone)),
            over_best_serial: best_serial.and_then(|best| self.speed_against(best)),
            overhead: alone.and_then(|alone| self.nodes_against(alone)),
            idle: self.idle_share(),
            ceiling,
        })
    }

    /// Threads that do not wait through the kit sleep when they are idle, so CPU time tells.
    fn idle_share(&self) -> Option<f64> {
        let asleep = self.figure(Metric::CpuUse).map(|busy| 1.0 - busy);
        Some(self.figure(Metric::Idle).or(asleep)?.clamp(0.0, 1.0))
    }

    /// The median of its nodes, unless it counted none.
    pub fn node_estimate(&self) -> Option<Estimate> {
        let nodes = self.nodes.filter(|&nodes| nodes > 0)?;
        let varying = self.varying_nodes.iter().map(|&nodes| nodes.max(1) as f64);
        stats::median_estimate(varying).or(Some(Estimate::exact(nodes as f64)))
    }

    /// A case without samples yet. The instance and the engine come with their places.
    pub(super) fn named(
        benchmark: Arc<str>,
        instance: (u32, Arc<str>),
        engine: (u32, Arc<str>),
        threads: usize,
    ) -> Self {
        let ((instance_index, instance), (engine_index, engine)) = (instance, engine);
        Self {
            benchmark,
            instance,
            engine,
            threads,
            instance_index,
            engine_index,
            ..Self::default()
        }
    }

    /// Takes in what needs no median. The order of the samples makes no difference.
    pub(super) fn absorb(&mut self, sample: &Sample) {
        let first = self.samples == 0;
        self.samples += 1;
        self.unsolved_samples += usize::from(sample.status == Status::Unsolved);
        let graver = gravity(sample.status).cmp(&gravity(self.status));
        let earlier = (self.answer, &*self.error).cmp(&(sample.answer, &sample.error));
        if first || graver.then(earlier).is_gt() {
            (self.status, self.answer) = (sample.status, sample.answer);
            self.error = sample.error.as_str().into();
        }
        let errors = self.answer_error.into_iter().chain(sample.answer_error);
        self.answer_error = errors.max_by_key(|&error| (Value::Real(error.to_f64().abs()), error));
        if self.checked != Checked::Known && sample.checked != Checked::None {
            self.checked = sample.checked;
        }
        if self.timing != Some(Timing::Process) {
            self.timing = sample.timing.or(self.timing);
        }
        if self.counting != Some(Timing::Process) {
            self.counting = sample.counting.or(self.counting);
        }
        self.understated_samples += u32::from(super::hazards::is_understated(sample));
        for (own, other) in [
            (&mut self.stray_cpus, &sample.stray_cpus),
            (&mut self.warning, &sample.warning),
            (&mut self.counters, &sample.counters),
        ] {
            if **other > **own {
                *own = other.as_str().into();
            }
        }
    }

    /// Works out the medians from `readings`, which are in rising order of round.
    pub(super) fn conclude(&mut self, readings: &[Reading], stopping: Stopping, has_gaps: bool) {
        self.stopping = stopping;
        if self.is_ok() && 2 * self.unsolved_samples >= self.samples {
            (self.status, self.answer) = (Status::Unsolved, None);
        }
        if !matches!(self.status, Status::Ok | Status::Unsolved) {
            return;
        }
        let clock = self.timing;
        let each = || readings.iter().filter_map(|reading| reading.by(clock));
        if self.is_ok() {
            self.times = each().map(|it| (it.round, it.seconds)).collect();
            self.seconds = stopping.median(each().map(|it| it.seconds));
        }
        self.values = each().filter(|_| has_gaps).map(|it| it.value).collect();
        for &metric in Metric::ALL {
            let rounds = each().filter_map(|reading| reading.figures[metric as usize]);
            self.figures[metric as usize] = metric.over_rounds(rounds);
        }
        let mut counts: Vec<u64> = each().filter_map(|reading| reading.nodes).collect();
        counts.sort_unstable();
        self.nodes = counts.get(counts.len().saturating_sub(1) / 2).copied();
        if counts.first() != counts.last() {
            self.varying_nodes = counts.into();
        }
    }
}

/// The fastest exact engine on one thread that was never wrong, among the cases of one instance.
pub(super) fn best_serial<'a>(
    info: &BenchmarkInfo,
    cases: impl Iterator<Item = &'a CaseSummary>,
) -> Option<&'a CaseSummary> {
    let serial = cases.filter(|case| {
        case.threads == 1 && case.competes() && info.engines[case.entrant().engine].exact
    });
    let timed = serial.filter_map(|case| Some((case, case.seconds?.value)));
    timed
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(case, _)| case)
}

fn gravity(status: Status) -> u8 {
    match status {
        Status::Unsolved => 0,
        Status::Ok => 1,
        Status::Skipped => 2,
        Status::Timeout => 3,
        Status::Oom => 4,
        Status::Crashed => 5,
        Status::Wrong => 6,
    }
}

/// The figures of one good sample that medians are taken of.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The case's number in its collector.
    pub(super) case: u32,
    pub(super) round: u32,
    pub(super) seconds: f64,
    value: Option<Value>,
    nodes: Option<u64>,
    timing: Option<Timing>,
    figures: Figures,
}

impl Reading {
    /// `None` unless the sample is a result, solved or not.
    pub(super) fn of(sample: &Sample, case: u32) -> Option<Self> {
        Some(Self {
            case,
            round: sample.round + (sample.sitting.unwrap_or(0) << ROUND_BITS),
            value: sample.answer.or(sample.best),
            seconds: sample
                .seconds
                .filter(|_| matches!(sample.status, Status::Ok | Status::Unsolved))?,
            nodes: sample.nodes,
            timing: sample.timing,
            figures: Metric::of(sample),
        })
    }

    pub(super) fn has_process(&self) -> bool {
        self.figures[Metric::Process as usize].is_some()
    }

    /// The reading by its case's one `clock`, if that was recorded.
    fn by(&self, clock: Option<Timing>) -> Option<Self> {
        if (clock, self.timing) != (Some(Timing::Process), Some(Timing::Own)) {
            return Some(*self);
        }
        let mut figures = self.figures;
        for metric in [Metric::CpuUse, Metric::Setup] {
            figures[metric as usize] = None;
        }
        Some(Self {
            seconds: figures[Metric::Process as usize]?,
            figures,
            ..*self
        })
    }
}

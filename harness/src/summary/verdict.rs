//! One verdict over a set of instances.

use std::cmp::Ordering;

use super::{Benchmark, CaseSummary, Entrant, Rank};
use crate::stats::{self, Estimate};

/// How one side did against another, on the instances that both finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verdict {
    /// The geometric mean of the other's time over its own.
    pub(crate) speed: Estimate,
    /// The geometric mean of its nodes over the other's, if they compare.
    pub(crate) nodes: Option<Estimate>,
    pub(crate) instances: usize,
    /// On how many it was clearly faster.
    pub(crate) better: usize,
    /// On how many it was clearly slower.
    pub(crate) worse: usize,
}

impl Verdict {
    /// Sums up a speed and a node ratio for each instance.
    pub(crate) fn of(ratios: impl Iterator<Item = (Estimate, Option<Estimate>)>) -> Option<Self> {
        let (speeds, nodes): (Vec<_>, Vec<_>) = ratios.unzip();
        let nodes: Option<Vec<Estimate>> = nodes.into_iter().collect();
        let count = |side: Ordering| {
            speeds
                .iter()
                .filter(|speed| speed.against_one() == side)
                .count()
        };
        Some(Self {
            speed: stats::geometric_mean(&speeds)?,
            nodes: nodes.and_then(|nodes| stats::geometric_mean(&nodes)),
            instances: speeds.len(),
            better: count(Ordering::Greater),
            worse: count(Ordering::Less),
        })
    }
}

impl Benchmark {
    /// How `entrant` did against `other` on those of the `instances` that both finished.
    pub(crate) fn versus(
        &self,
        entrant: Entrant,
        other: Entrant,
        instances: &[usize],
    ) -> Option<Verdict> {
        Verdict::of(instances.iter().filter_map(|&instance| {
            let (own, other) = (self.case(instance, entrant)?, self.case(instance, other)?);
            Some((own.speed_against(other)?, self.node_ratio(own, other)))
        }))
    }

    /// The rung below the entrant, and its speed against that rung on all the `instances`.
    ///
    /// Below several threads is one thread; below a variant with parameters, the plain engine; and
    /// below that, the engine that it builds on.
    pub(crate) fn step(
        &self,
        entrant: Entrant,
        instances: &[usize],
    ) -> Option<(Entrant, Estimate)> {
        let engine = self.engine(entrant);
        let serial = |name: &str| {
            self.entrants()
                .find(|&other| other.threads == 1 && self.engine(other).name == name)
        };
        let below = if entrant.threads > 1 {
            entrant.serial()
        } else {
            let plain = engine
                .name
                .split_once(':')
                .and_then(|(name, _)| serial(name));
            plain.or_else(|| serial(engine.builds_on.as_deref()?))?
        };
        let verdict = self.versus(entrant, below, instances)?;
        let sound = verdict.instances == instances.len()
            && !self.was_wrong(entrant)
            && !self.was_wrong(below);
        sound.then_some((below, verdict.speed))
    }

    /// Whether the entrant gave a wrong answer on any instance.
    pub(crate) fn was_wrong(&self, entrant: Entrant) -> bool {
        self.cases_of(entrant).any(CaseSummary::was_wrong)
    }
}

/// An entrant against the baseline, over the instances that the baseline finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    pub(crate) entrant: Entrant,
    /// `None` if it ever gave a wrong answer, or finished none of them.
    pub(crate) verdict: Option<Verdict>,
    /// Only for one that finished them all: means over different instances do not compare.
    pub(crate) rank: Option<Rank>,
}

impl Standing {
    pub(super) fn of_all(benchmark: &Benchmark) -> Vec<Self> {
        Self::on(benchmark, &benchmark.finished_by(benchmark.baseline))
    }

    /// Every entrant on the given instances: the ranked ones first, each part the fastest first.
    pub(crate) fn on(benchmark: &Benchmark, instances: &[usize]) -> Vec<Self> {
        let standing = |entrant| {
            let verdict = benchmark.versus(entrant, benchmark.baseline, instances);
            Self {
                entrant,
                verdict: verdict.filter(|_| !benchmark.was_wrong(entrant)),
                rank: None,
            }
        };
        let mut standings: Vec<Self> = benchmark.entrants().map(standing).collect();
        let complete = |standing: &Self| {
            standing
                .verdict
                .is_some_and(|verdict| verdict.instances == instances.len())
        };
        let speed = |standing: &Self| standing.verdict.map_or(0.0, |verdict| verdict.speed.value);
        standings.sort_by(|a, b| {
            complete(b)
                .cmp(&complete(a))
                .then(speed(b).total_cmp(&speed(a)))
        });
        let ranked = &standings[..standings.partition_point(complete)];
        let ranks = Rank::in_order(ranked, |a, b| {
            Some(benchmark.versus(a.entrant, b.entrant, instances)?.speed)
        });
        for (standing, rank) in standings.iter_mut().zip(ranks) {
            standing.rank = Some(rank);
        }
        standings
    }
}

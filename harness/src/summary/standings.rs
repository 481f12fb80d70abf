//! Entrants set against each other over a set of instances.

use super::{Benchmark, CaseSummary, Entrant, Rank, Standing, Verdict};
use crate::stats::Estimate;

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

    /// Every entrant on the given instances: the ranked ones first, each part the fastest first.
    pub(crate) fn standings_on(&self, instances: &[usize]) -> Vec<Standing> {
        let standing = |entrant| {
            let verdict = self.versus(entrant, self.baseline, instances);
            Standing {
                entrant,
                verdict: verdict.filter(|_| !self.was_wrong(entrant)),
                rank: None,
            }
        };
        let mut standings: Vec<Standing> = self.entrants().map(standing).collect();
        let complete = |standing: &Standing| {
            standing
                .verdict
                .is_some_and(|verdict| verdict.instances == instances.len())
        };
        let speed =
            |standing: &Standing| standing.verdict.map_or(0.0, |verdict| verdict.speed.value);
        standings.sort_by(|a, b| {
            complete(b)
                .cmp(&complete(a))
                .then(speed(b).total_cmp(&speed(a)))
        });
        let ranked = &standings[..standings.partition_point(complete)];
        let ranks = Rank::in_order(ranked, |a, b| {
            Some(self.versus(a.entrant, b.entrant, instances)?.speed)
        });
        for (standing, rank) in standings.iter_mut().zip(ranks) {
            standing.rank = Some(rank);
        }
        standings
    }
}

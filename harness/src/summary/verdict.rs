//! One verdict over a set of instances.

use std::cmp::Ordering;

use super::{Entrant, Rank};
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

/// An entrant against the baseline, over the instances that the baseline finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    pub(crate) entrant: Entrant,
    /// `None` if it ever gave a wrong answer, or finished none of them.
    pub(crate) verdict: Option<Verdict>,
    /// Only for one that finished them all: means over different instances do not compare.
    pub(crate) rank: Option<Rank>,
}

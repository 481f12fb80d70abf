//! The instruction counts of one case's pairs. Counts that repeat need no statistics.

use crate::record::{Sample, Timing};
use crate::stats::{self, Estimate};
use crate::units::grouped;

/// One pair could not tell a program whose count repeats from one that is random.
pub(super) const PAIRS_TO_SHOW_STEADINESS: usize = 2;
/// A build's counts are steady if they differ by no more than this share.
const STEADY_SPREAD: f64 = 0.001;

#[derive(Default)]
pub(super) struct CountPairs {
    /// The old and the new build's, each in rising order.
    sides: [Vec<f64>; 2],
    is_whole_process: bool,
}

impl CountPairs {
    /// Returns the two counts.
    pub(super) fn add(&mut self, old: &Sample, new: &Sample) -> Result<[f64; 2], &'static str> {
        let counts = old.instructions.zip(new.instructions);
        let counts =
            <[u64; 2]>::from(counts.ok_or("no instructions were counted")?).map(|it| it as f64);
        for (side, count) in self.sides.iter_mut().zip(counts) {
            side.insert(side.partition_point(|&other| other < count), count);
        }
        self.is_whole_process = new.counting == Some(Timing::Process);
        Ok(counts)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sides[0].is_empty()
    }

    /// Whether the new build's count is over `limit` times the old one's, if steady counts settle that.
    pub(super) fn exceed(&self, limit: f64) -> Option<bool> {
        let ratio = self.steady_ratio()?;
        let is_over = ratio.low() > limit;
        (is_over || ratio.high() <= limit).then_some(is_over)
    }

    /// New over old, between the extremes that the counts allow.
    pub(super) fn steady_ratio(&self) -> Option<Estimate> {
        let [old, new] = self.steady_counts()?;
        Some(stats::ratio_of_medians(new, old))
    }

    /// As in `1,000,000 → 1,020,000 (+2.00%)`.
    pub(super) fn steady_figure(&self) -> Option<String> {
        let [old, new] = self.steady_counts()?.map(|count| count.value);
        let scope = if self.is_whole_process {
            ", whole process"
        } else {
            ""
        };
        let change = 100.0 * (new / old - 1.0);
        let [old, new] = [old, new].map(|count| grouped(count.round()));
        Some(format!("{old} → {new} ({change:+.2}%){scope}"))
    }

    /// Each build's median and range, if both are steady.
    fn steady_counts(&self) -> Option<[Estimate; 2]> {
        let steady = |counts: &[f64]| {
            let (&least, &most) = (counts.first()?, counts.last()?);
            let is_steady =
                counts.len() >= PAIRS_TO_SHOW_STEADINESS && most - least <= STEADY_SPREAD * least;
            is_steady.then_some(Estimate::between(
                least,
                stats::quantile(counts, 0.5)?,
                most,
            ))
        };
        Some([steady(&self.sides[0])?, steady(&self.sides[1])?])
    }
}

//! A test of the median ratio that stays valid however often it is looked at. `stats::betting` says why.

use crate::stats::{Estimate, affordable_losses, quantile};

/// The chance of each kind of wrong verdict, for a whole check.
pub(super) const RISK: f64 = 0.025;

/// The ratios of one case's pairs so far.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    sorted: Vec<f64>,
    alarm_risk: f64,
}

impl Sequence {
    /// A sequence that may raise a false alarm with this chance, which is its share of [`RISK`].
    pub(super) fn new(alarm_risk: f64) -> Self {
        let sorted = Vec::new();
        Self { sorted, alarm_risk }
    }

    pub(super) fn push(&mut self, ratio: f64) {
        let place = self.sorted.partition_point(|&other| other < ratio);
        self.sorted.insert(place, ratio);
    }

    pub(super) fn pairs(&self) -> usize {
        self.sorted.len()
    }

    /// The median, with bounds that are 0 and infinity until there are enough pairs.
    ///
    /// Any one test can raise a false alarm, so the lower bounds share their risk. A check passes
    /// only if every test does, the one that should fail included, so the upper bounds need not.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        let pairs = self.pairs();
        let low = affordable_losses(pairs, self.alarm_risk);
        let high = affordable_losses(pairs, RISK);
        Some(Estimate::between(
            low.map_or(0.0, |losses| self.sorted[losses]),
            quantile(&self.sorted, 0.5)?,
            high.map_or(f64::INFINITY, |losses| self.sorted[pairs - 1 - losses]),
        ))
    }

    /// Whether the median ratio is above `limit`, once that is clear.
    pub(super) fn exceeds(&self, limit: f64) -> Option<bool> {
        let estimate = self.estimate()?;
        let above = estimate.low() > limit;
        (above || estimate.high() <= limit).then_some(above)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const LIMIT: f64 = 1.05;

    /// Each side has about 2% of jitter, and one time in five is held up by as much as half.
    fn noisy_ratio(truth: f64, random: &mut ChaCha8Rng) -> f64 {
        let mut time = || {
            let held_up = f64::from(random.random_bool(0.2)) * random.random_range(0.0..0.5);
            1.0 + random.random_range(0.0..0.07) + held_up
        };
        truth * time() / time()
    }

    /// The verdicts of 500 checks that look after each of up to 100 pairs, and their mean length.
    fn simulate(truth: f64) -> (Vec<bool>, usize) {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut pairs = 0;
        let check = |_| {
            let mut sequence = Sequence::new(RISK);
            (0..100).find_map(|_| {
                pairs += 1;
                sequence.push(noisy_ratio(truth, &mut random));
                sequence.exceeds(LIMIT)
            })
        };
        ((0..500).filter_map(check).collect(), pairs / 500)
    }

    #[test]
    fn an_unchanged_build_passes_and_a_tenth_more_time_fails_within_a_few_pairs() {
        for (truth, is_regression) in [(1.0, false), (1.1, true)] {
            let (verdicts, pairs) = simulate(truth);
            let right = verdicts.iter().filter(|&&above| above == is_regression);
            assert!(right.count() >= 490, "{truth}");
            assert!(!verdicts.contains(&!is_regression), "{truth}");
            assert!(pairs <= 30, "{truth}: {pairs} pairs");
        }
    }

    #[test]
    fn a_change_on_the_limit_is_seldom_decided() {
        let (verdicts, _) = simulate(LIMIT);
        assert!(verdicts.len() <= 25, "{} of 500", verdicts.len());
    }

    #[test]
    fn many_cases_need_more_pairs_to_fail_but_not_to_pass() {
        let pairs_needed = |cases, ratio| {
            let mut sequence = Sequence::new(RISK / f64::from(cases));
            while sequence.exceeds(LIMIT).is_none() {
                sequence.push(ratio);
            }
            sequence.pairs()
        };
        assert_eq!((pairs_needed(1, 2.0), pairs_needed(100, 2.0)), (7, 15));
        assert_eq!((pairs_needed(1, 1.0), pairs_needed(100, 1.0)), (7, 7));
    }
}

//! A test of the median ratio that stays valid however often it is looked at.
//!
//! An ordinary interval, looked at after every pair, sooner or later excludes the truth by luck.
//! Picture instead a gambler who stakes a share of their wealth, pair after pair, on the ratio lying
//! above some value. If the true median is not above that value the game does not favour them, and by
//! Ville's inequality the chance that they *ever* multiply their wealth by `1 / risk` is at most `risk`.
//! So each value on which they would have won that much is ruled out. Only signs count, so outliers
//! and skew do no harm, and the bounds are two of the ratios themselves.

use crate::stats::{Estimate, quantile};

/// The chance of each kind of wrong verdict, for a whole check.
const RISK: f64 = 0.025;

/// The gambler splits the wealth into purses, as `(share of the wealth, stake)`. Bold stakes decide
/// a clear case in seven pairs, and timid ones a noisy case in the end.
const PURSES: [(f64, f64); 4] = [(0.35, 0.9), (0.3, 0.6), (0.25, 0.3), (0.1, 0.1)];

/// The ratios of one case's pairs so far.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    sorted: Vec<f64>,
    cases: usize,
}

impl Sequence {
    /// A sequence for one of `cases` cases in a check.
    pub(super) fn among(cases: usize) -> Self {
        let sorted = Vec::new();
        Self { sorted, cases }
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
    /// Any one case can raise a false alarm, so the lower bounds share their risk. A check passes
    /// only if every case does, the slower one included, so the upper bounds need not.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        let pairs = self.pairs();
        let low = affordable_losses(pairs, RISK / self.cases as f64);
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

/// The most of `bets` that the gambler can lose and still multiply the wealth by `1 / risk`.
fn affordable_losses(bets: usize, risk: f64) -> Option<usize> {
    (0..bets.div_ceil(2))
        .rev()
        .find(|&losses| wealth(bets - losses, losses) * risk >= 1.0)
}

fn wealth(wins: usize, losses: usize) -> f64 {
    let growth = |stake: f64| wins as f64 * stake.ln_1p() + losses as f64 * (-stake).ln_1p();
    let purses = PURSES.iter();
    purses
        .map(|&(share, stake)| share * growth(stake).exp())
        .sum()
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
            let mut sequence = Sequence::among(1);
            (0..100).find_map(|_| {
                pairs += 1;
                sequence.push(noisy_ratio(truth, &mut random));
                sequence.exceeds(LIMIT)
            })
        };
        ((0..500).filter_map(check).collect(), pairs / 500)
    }

    /// The exact chance that fair coins ever win the gambler `1 / risk`, within `bets` bets.
    fn chance_of_ever_winning(bets: usize, risk: f64) -> f64 {
        let mut by_losses = vec![1.0];
        for bet in 1..=bets {
            by_losses.push(0.0);
            for losses in (1..=bet).rev() {
                by_losses[losses] = (by_losses[losses] + by_losses[losses - 1]) / 2.0;
            }
            by_losses[0] /= 2.0;
            if let Some(most) = affordable_losses(bet, risk) {
                by_losses[..=most].fill(0.0);
            }
        }
        1.0 - by_losses.iter().sum::<f64>()
    }

    #[test]
    fn looking_after_every_pair_spends_most_of_the_risk_and_no_more() {
        for risk in [RISK, RISK / 20.0] {
            let spent = chance_of_ever_winning(2000, risk) / risk;
            assert!((0.6..=1.0).contains(&spent), "{spent} of {risk}");
        }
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
            let mut sequence = Sequence::among(cases);
            while sequence.exceeds(LIMIT).is_none() {
                sequence.push(ratio);
            }
            sequence.pairs()
        };
        assert_eq!((pairs_needed(1, 2.0), pairs_needed(100, 2.0)), (7, 15));
        assert_eq!((pairs_needed(1, 1.0), pairs_needed(100, 1.0)), (7, 7));
    }
}

//! The interval that suits the way in which sampling was stopped.

use super::median::TAIL;
use super::{Estimate, affordable_losses, median_estimate, quantile, sorted};

/// What decided the number of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stopping {
    /// It was set beforehand.
    #[default]
    Fixed,
    /// Sampling went on until the interval was narrow. That favours the moments at which an ordinary
    /// interval is narrow by luck, so this one is a confidence sequence, which holds at all moments.
    WhenPrecise,
}

impl Stopping {
    /// The median of positive values, with an interval.
    pub fn median(self, values: impl IntoIterator<Item = f64>) -> Option<Estimate> {
        let values = sorted(values);
        let anytime = (self == Self::WhenPrecise).then(|| anytime_median(&values));
        // Values too few for a sequence are never called precise, so they have not stopped themselves.
        anytime.flatten().or_else(|| median_estimate(values))
    }
}

/// The share by which the median of `values` may be off, on the worse side. It is infinite while they
/// are too few to tell.
pub fn margin(values: impl IntoIterator<Item = f64>) -> f64 {
    anytime_median(&sorted(values)).map_or(f64::INFINITY, |median| {
        (median.high() / median.value).max(median.value / median.low()) - 1.0
    })
}

fn anytime_median(sorted: &[f64]) -> Option<Estimate> {
    let losses = affordable_losses(sorted.len(), TAIL)?;
    let (low, high) = (sorted[losses], sorted[sorted.len() - 1 - losses]);
    Some(Estimate::between(low, quantile(sorted, 0.5)?, high))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const TRIALS: usize = 500;

    /// Noise whose median is 1: even, skewed, and in two clusters.
    const NOISES: [fn(f64) -> f64; 3] = [
        |chance| 0.85 + 0.3 * chance,
        |chance| 1.0 - 0.15 * (2.0 * (1.0 - chance)).ln(),
        |chance| 0.95 + 0.1 * chance + if chance > 0.6 { 0.5 } else { 0.0 },
    ];

    /// In how many trials the interval holds the truth, when sampling stops as soon as it is within
    /// 5%, or else after 200 samples.
    fn held(noise: fn(f64) -> f64) -> usize {
        let mut random = ChaCha8Rng::seed_from_u64(16);
        let holds = |_: &usize| {
            let mut values: Vec<f64> = Vec::new();
            while values.len() < 200 && margin(values.iter().copied()) > 0.05 {
                let value = noise(random.random());
                values.insert(values.partition_point(|&it| it < value), value);
            }
            let median = Stopping::WhenPrecise.median(values).unwrap();
            (median.low()..=median.high()).contains(&1.0)
        };
        (0..TRIALS).filter(holds).count()
    }

    #[test]
    fn intervals_hold_the_truth_95_times_in_100_although_they_decide_when_to_stop() {
        for noise in NOISES {
            let held = held(noise);
            println!("{held} of {TRIALS}");
            assert!(held >= TRIALS * 95 / 100, "{held} of {TRIALS}");
        }
    }

    #[test]
    fn six_equal_values_are_not_yet_precise() {
        assert_eq!((margin([1.0; 6]), margin([1.0; 7])), (f64::INFINITY, 0.0));
    }
}

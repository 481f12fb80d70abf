//! The score of a match, and the Elo difference that it shows.

use std::cmp::Ordering;
use std::fmt;

/// The normal quantile for 95%.
const Z: f64 = 1.959_964;

/// The first entrant's results, two games from each opening.
#[derive(Debug, Default)]
pub(super) struct MatchScore {
    pairs: Vec<[Ordering; 2]>,
}

impl MatchScore {
    pub(super) fn add(&mut self, pair: [Ordering; 2]) {
        self.pairs.push(pair);
    }

    pub(super) fn games(&self) -> usize {
        2 * self.pairs.len()
    }

    /// Wins, draws and losses.
    pub(super) fn record(&self) -> [usize; 3] {
        let results = self.pairs.as_flattened();
        [Ordering::Greater, Ordering::Equal, Ordering::Less]
            .map(|kind| results.iter().filter(|&&result| result == kind).count())
    }

    /// The share of the points, and its 95% interval.
    ///
    /// The interval is Wilson's, which stays valid near 0 and 1. It assumes independent games, but the
    /// two games of an opening may go the same way. So a pair counts as between one game and two,
    /// by how much the pairs' results vary.
    pub(super) fn share(&self) -> Estimate {
        let points = |result: Ordering| f64::from(result as i8 + 1) / 2.0;
        let means = self
            .pairs
            .iter()
            .map(|&[a, b]| (points(a) + points(b)) / 2.0);
        let pairs = self.pairs.len() as f64;
        let value = means.clone().sum::<f64>() / pairs;
        let spread = means.map(|mean| (mean - value).powi(2)).sum::<f64>() / pairs;
        let variance = value * (1.0 - value);
        let games_a_pair = if variance > 0.0 {
            (variance / spread).clamp(1.0, 2.0)
        } else {
            1.0
        };
        let games = games_a_pair * pairs;
        let pull = Z * Z / games;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let radius = Z * (variance / games + pull / (4.0 * games)).sqrt() / (1.0 + pull);
        Estimate {
            value,
            low: if value > 0.0 { centre - radius } else { 0.0 },
            high: if value < 1.0 { centre + radius } else { 1.0 },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Estimate {
    fn map(self, convert: impl Fn(f64) -> f64) -> [f64; 3] {
        [self.value, self.low, self.high].map(convert)
    }
}

fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

impl fmt::Display for MatchScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [wins, draws, losses] = self.record();
        writeln!(
            f,
            "Games  {}: {wins} won, {draws} drawn, {losses} lost",
            self.games()
        )?;
        let [value, low, high] = self.share().map(|share| 100.0 * share);
        writeln!(
            f,
            "Score  {value:.1}% (95% interval {low:.1}% to {high:.1}%)"
        )?;
        let [value, low, high] = self.share().map(elo);
        write!(
            f,
            "Elo    {value:+.0} (95% interval {low:+.0} to {high:+.0})"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Ordering::{Equal as Draw, Greater as Win, Less as Loss};

    fn score(groups: &[(usize, [Ordering; 2])]) -> String {
        let pairs = groups.iter().flat_map(|&(count, pair)| vec![pair; count]);
        let pairs = pairs.collect();
        MatchScore { pairs }.to_string()
    }

    #[test]
    fn independent_games_get_the_textbook_interval() {
        let text = score(&[(25, [Win, Win]), (50, [Win, Loss]), (25, [Loss, Loss])]);
        assert!(
            text.contains("50.0% (95% interval 43.1% to 56.9%)"),
            "{text}"
        );
        assert!(text.contains("+0 (95% interval -48 to +48)"), "{text}");
    }

    #[test]
    fn pairs_that_agree_count_as_one_game() {
        let text = score(&[(75, [Win, Win]), (25, [Loss, Loss])]);
        assert!(
            text.contains("75.0% (95% interval 65.7% to 82.5%)"),
            "{text}"
        );
        assert!(text.contains("Elo    +191"), "{text}");
    }

    #[test]
    fn results_without_spread_still_leave_doubt() {
        assert!(score(&[(10, [Win, Win])]).contains("+inf (95% interval +166 to +inf)"));
        assert!(score(&[(10, [Draw, Draw])]).contains("29.9% to 70.1%"));
    }
}

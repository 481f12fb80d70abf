//! Figures as the text of a cell.

use crate::stats::{Estimate, TIE_MARGIN};
use crate::summary::{Losses, Rank, Sharing};
use crate::units::Unit;

/// A cell with a figure and its interval, or an empty one.
pub(super) fn estimate(unit: Unit, estimate: Option<Estimate>) -> String {
    estimate
        .map(|estimate| unit.show_estimate(estimate))
        .unwrap_or_default()
}

/// The cells of a figure and of its interval, which line up better apart.
pub(super) fn split(unit: Unit, estimate: Option<Estimate>) -> [String; 2] {
    estimate
        .map(|estimate| [unit.show(estimate.value), unit.bounds(estimate)])
        .unwrap_or_default()
}

pub(super) fn figure(unit: Unit, value: Option<f64>) -> String {
    value.map(|value| unit.show(value)).unwrap_or_default()
}

/// The shares of the workers' time that went on idling, extra nodes and slower nodes.
pub(super) fn losses(losses: Option<Losses>) -> [String; 3] {
    // Adding zero turns the -0 of a tiny gain into 0.
    let percent = |share: f64| format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0);
    let cells = |losses: Losses| losses.by_cause().map(|(_, share)| percent(share));
    losses.map(cells).unwrap_or_default()
}

/// Explains the marks that these ranks have.
pub(super) fn rank_key(ranks: impl Iterator<Item = Rank> + Clone) -> Vec<String> {
    let has = |sharing| ranks.clone().any(|rank| rank.sharing == sharing);
    let margin = Unit::Share.show(TIE_MARGIN);
    let tied =
        format!("= marks a tie: the speeds are within {margin}, and neither is clearly ahead.");
    let undecided = "? marks a rank that is undecided: the figures are too few or too scattered.";
    let notes = [
        has(Sharing::Tied).then_some(tied),
        has(Sharing::Undecided).then(|| undecided.to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

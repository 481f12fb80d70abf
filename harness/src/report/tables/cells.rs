//! Figures as the text of a cell.

use crate::stats::Estimate;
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

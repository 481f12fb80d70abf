//! The tables that the terminal, the reports and the exports share.

mod about;
mod cases;
mod changes;
mod overall;
mod scaling;

pub(super) use about::{engines, machine, targets};
pub(super) use cases::{cases, failures};
pub(super) use changes::{changed_cases, changed_engines};
pub(super) use overall::overall;
pub(super) use scaling::scaling;

use crate::stats::Estimate;
use crate::units::Unit;

/// A cell with a figure and its interval, or an empty one.
fn estimate(unit: Unit, estimate: Option<Estimate>) -> String {
    estimate
        .map(|estimate| unit.show_estimate(estimate))
        .unwrap_or_default()
}

/// The cells of a figure and of its interval, which line up better apart.
fn split(unit: Unit, estimate: Option<Estimate>) -> [String; 2] {
    estimate
        .map(|estimate| [unit.show(estimate.value), unit.bounds(estimate)])
        .unwrap_or_default()
}

fn figure(unit: Unit, value: Option<f64>) -> String {
    value.map(|value| unit.show(value)).unwrap_or_default()
}

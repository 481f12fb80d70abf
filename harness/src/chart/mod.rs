//! Charts: `kinds` decides what to show, `draw` lays it out as SVG, `export` makes PNG and PDF of that.

mod draw;
mod export;
mod kinds;
mod palette;
#[cfg(test)]
mod tests;

pub(crate) use draw::{Chart, Size, Width};
pub(crate) use export::{Format, Picture, Saved};
pub(crate) use kinds::{lead_with_answers, of_benchmark, of_change, of_history, of_runs};
pub(crate) use palette::Palette;

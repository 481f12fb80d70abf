//! Statistics on plain numbers. Nothing here reads a clock or knows what was measured.
//!
//! Every interval is two-sided, at 95%.

mod betting;
mod estimate;
mod levels;
mod mean;
mod median;
mod relation;
mod stopping;
mod student;

pub(crate) use betting::{affordable_losses, wealth};
pub(crate) use estimate::Estimate;
pub(crate) use levels::{Level, SHORTEST_LEVEL, Sensitivity, levels};
pub(crate) use mean::{geometric_mean, geometric_mean_of_fixed_set};
pub(crate) use median::{
    median, median_estimate, paired_ratios, quantile, ratio_of_medians, sorted,
};
pub(crate) use relation::{ENOUGH_SAMPLES, Relation, TIE_MARGIN};
pub(crate) use stopping::{Stopping, margin};

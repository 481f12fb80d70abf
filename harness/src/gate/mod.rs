//! The gates of `searchbench check`. Each turns measurements into [`Finding`]s.

mod against;
mod answers;
mod baseline;
mod finding;
mod old;
mod sequence;
mod targets;
#[cfg(test)]
mod tests;
mod verdicts;

pub(crate) use against::Comparison;
pub(crate) use answers::judge_answers;
pub(crate) use baseline::Baseline;
pub(crate) use finding::{Finding, Gate, Verdict};
pub(crate) use old::OldBinary;
pub(crate) use targets::judge_targets;
pub(crate) use verdicts::Verdicts;

//! What `searchbench check` says of each case, and the gates that need only a run's summary.

mod answers;
mod baseline;
mod judgement;
mod targets;
#[cfg(test)]
mod tests;
mod verdicts;

pub use answers::judge_answers;
pub use baseline::Baseline;
pub use judgement::{
    Change, Figure, Gate, Judgement, Verdict, failure_figure, never_vacuous, simulated_name,
};
pub use targets::judge_targets;
pub use verdicts::{Measure, Verdicts};

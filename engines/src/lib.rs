#![doc = include_str!("../README.md")]

mod context;
pub mod cpu;
mod engine;
mod ladder;
mod ledger;
pub mod othello;
mod outcome;
mod parameters;
mod problem;
pub mod queens;
mod spelling;
mod tasks;
mod trace;

pub use context::{Cancel, Cancelled, Context, MAX_THREADS, Progress};
pub use engine::{Description, Engine};
pub use ladder::{Job, Ladder, Selected};
pub use ledger::{Ledger, TASK_NUMBERING, Tally};
pub use outcome::{Answer, Outcome, Refusal};
pub use parameters::{Parameter, Parameters};
pub use problem::{BadInstance, Case, Files, NoFiles, Problem, Spec};
pub use spelling::unknown_word;
pub use trace::{Span, Trace};

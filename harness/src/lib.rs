#![doc = include_str!("../README.md")]

mod suites;

use std::process::ExitCode;

pub use searchbench_core::{CountingAllocator, Registry};
pub use searchbench_engines::{
    Answer, BadInstance, Cancel, Cancelled, Case, Context, Description, Engine, Files, Job, Ladder,
    Ledger, MAX_THREADS, NoFiles, Outcome, Parameter, Parameters, Problem, Progress, Referee,
    Refusal, Schedule, Selected, Span, Spec, Tally, Trace, Unsolved, clique, cpu, othello, pages,
    parallel, puzzle15, queens, rayon, tree, uts,
};
pub use serde;

/// Runs the `searchbench` command line on the engines in `registry`.
///
/// Call it first thing in `main`: the harness starts the same binary again for every sample.
pub fn main(registry: Registry) -> ExitCode {
    searchbench_core::main(registry, suites::BUILTIN)
}

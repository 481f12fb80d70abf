//! A benchmark harness for search engines: checked answers, paired timings, CI gates and charts.
//!
//! Hand [`main`] a [`Registry`] with your engines in it, and your binary has the whole
//! `searchbench` command line.
#![allow(dead_code, unused_imports, unused_macros)] // TODO: remove once every command has landed

mod chart;
mod cli;
mod escape;
mod gate;
mod measure;
mod record;
mod registry;
mod report;
mod shard;
mod stats;
mod suite;
mod summary;
mod system;
mod units;
mod verify;

pub use cli::main;
pub use measure::CountingAllocator;
pub use registry::Registry;
pub use searchbench_engines::{
    Answer, BadInstance, Cancel, Cancelled, Case, Context, Description, Engine, Files, Outcome,
    Parameter, Parameters, Problem, Refusal, Spec, othello, queens,
};

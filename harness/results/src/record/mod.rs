//! A results folder: what it holds, and how it is written and read.

mod cell;
mod continuation;
mod durable;
mod folder;
mod info;
mod named_files;
mod ranks;
pub mod read;
mod row;
mod sample;
mod simulated;
mod tables;
mod target;
mod written;

pub use continuation::Continuation;
pub use durable::{DRAFT, replace};
pub use folder::{Folder, Store};
pub use info::{
    BenchmarkInfo, Build, Clock, Commit, Counter, EngineInfo, FORMAT_VERSION, InstanceInfo,
    Machine, PartInfo, RunInfo, SuiteInfo,
};
pub use named_files::NamedFile;
pub use sample::{Blame, Ceiling, Checked, Progress, Sample, Status, Timing, TraceRow};
pub use searchbench_runner::Fingerprint;
pub use simulated::{Network, Simulated};
pub use tables::Tables;
pub use target::{Limit, Target};
pub use written::{Spared, UPGRADE_FOLDER, Written};

/// Holds [`RunInfo`].
pub const RUN_FILE: &str = "run.json";
/// Holds [`Sample`]s.
pub const SAMPLES_FILE: &str = "samples.csv";
/// Holds [`Progress`] rows; absent if no search reported a solution or a bound.
pub const PROGRESS_FILE: &str = "progress.csv";
/// Holds [`Ceiling`]s; absent if no case ran on several threads.
pub const CEILING_FILE: &str = "ceiling.csv";
/// Holds [`Simulated`] rows; absent if no case was simulated.
pub const SIMULATED_FILE: &str = "simulated.csv";
/// Holds [`TraceRow`]s; absent if no case was traced.
pub const TRACE_FILE: &str = "trace.csv";

//! What the harness and a child say to each other: a JSON line each way.
//!
//! A newer harness talks to older binaries, so fields may be added, with defaults, but any other
//! change needs a new [`VERSION`].

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use searchbench_engines::{Answer, Unsolved};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::capture::one_line;
use crate::record::{NOT_THE_ENGINE, Sample, Simulated, Status, Timing};
use crate::suite::{Input, Patterns, SuiteCase};
use crate::system;
use crate::units::Unit;

pub(super) const VERSION: u32 = 1;

/// The argument that makes a binary serve one request.
pub(crate) const CHILD_ARGUMENT: &str = "__sample";

/// Starts the line of the reply, among whatever else an engine prints.
pub(super) const REPLY_PREFIX: &str = "searchbench-reply ";

/// Whether the executable with this `code` serves requests, as any that calls `main` does. Asking it
/// would run some other program with arguments that were not meant for it.
pub(crate) fn is_harness(code: &[u8]) -> bool {
    String::from_utf8_lossy(code).contains(REPLY_PREFIX)
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub version: u32,
    /// Empty for no pinning.
    pub cpus: Vec<usize>,
    pub timeout: Duration,
    /// The most memory that the work may hold.
    #[serde(default)]
    pub memory_bytes: Option<u64>,
    pub work: Work,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Engine(EngineWork),
    Program(ProgramWork),
}

/// Work for an engine in the child's own registry.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct EngineWork {
    pub problem: String,
    pub engine: String,
    pub instance: Value,
    pub threads: usize,
    pub pass: Pass,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Pass {
    /// Search once for the memory figures, then repeat until `min_time` has been timed.
    Timed { min_time: Duration },
    /// Only repeat until `min_time` has been timed, with no warm-up and no heap count.
    Brief { min_time: Duration },
    /// Search once to warm up, and once more while callgrind counts.
    Counted,
    /// Search once, and record what the workers do.
    Traced,
    /// Search once, with simulated workers in place of the threads.
    Simulated,
    /// Search twice, with another instance in between, and expect the same result.
    Reused { between: Value },
}

/// An outside program to launch.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ProgramWork {
    pub command: Vec<String>,
    /// JSON cannot hold a `PathBuf` that is not UTF-8.
    pub directory: OsString,
    pub env: Vec<(String, String)>,
    pub stdin: Option<Input>,
    /// How to read its output; `None` for a build step, which only has to succeed.
    pub patterns: Option<Patterns>,
}

impl ProgramWork {
    /// The same program, started by the command `launcher`.
    pub(super) fn under(mut self, launcher: Vec<String>) -> Self {
        let beside_suite = system::program_file(&Path::new(&self.directory).join(&self.command[0]));
        if beside_suite.is_file() {
            self.command[0] = beside_suite.display().to_string();
        }
        self.command.splice(0..0, launcher);
        // Python would order its sets at random. The suite's own value comes later, and wins.
        self.env
            .insert(0, ("PYTHONHASHSEED".to_owned(), "0".to_owned()));
        self
    }
}

/// The fields are those of a [`Sample`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Reply {
    pub status: Status,
    pub error: String,
    pub answer: Option<Answer>,
    pub nodes: Option<u64>,
    pub iterations: Option<u64>,
    pub seconds: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub setup_seconds: Option<f64>,
    pub peak_rss_bytes: Option<u64>,
    pub peak_heap_bytes: Option<u64>,
    pub timing: Option<Timing>,
    pub counters: String,
    pub process_seconds: Option<f64>,
    pub own_memory_bytes: Option<u64>,
    pub stray_cpus: String,
    pub idle_seconds: Option<f64>,
    pub warning: String,
    pub spans: Vec<Span>,
    /// What the fast paths ran on in a counted pass.
    pub instruction_set: String,
    /// The figures of a simulation that a sample lacks.
    pub simulated: Option<Simulated>,
}

impl Reply {
    pub(super) fn into_sample(self, case: &SuiteCase) -> Sample {
        Sample {
            status: self.status,
            answer: self.answer,
            nodes: self.nodes,
            iterations: self.iterations,
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            setup_seconds: self.setup_seconds,
            peak_rss_bytes: self.peak_rss_bytes,
            peak_heap_bytes: self.peak_heap_bytes,
            timing: self.timing,
            error: one_line(&self.error),
            counters: one_line(&self.counters),
            process_seconds: self.process_seconds,
            own_memory_bytes: self.own_memory_bytes,
            stray_cpus: one_line(&self.stray_cpus),
            idle_seconds: self.idle_seconds,
            warning: one_line(&self.warning),
            ..case.blank_sample()
        }
    }

    pub(super) fn into_simulation(self, case: &SuiteCase) -> Simulated {
        let figures = self.simulated.unwrap_or_default();
        Simulated {
            status: self.status,
            answer: self.answer,
            nodes: self.nodes,
            error: one_line(&self.error),
            counters: one_line(&self.counters),
            span: figures.span,
            idle: figures.idle,
            overhead: figures.overhead,
            steals: figures.steals,
            busy_percent: figures.busy_percent,
            ..case.blank_simulation()
        }
    }
}

/// Worker, activity, task, start and end, as in a [`TraceRow`](crate::record::TraceRow).
pub(super) type Span = (usize, String, Option<u64>, f64, f64);

/// Why there is no measurement.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub status: Status,
    pub cause: String,
}

impl Fault {
    pub(super) fn new(status: Status, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { status, cause }
    }

    pub(super) fn crashed(cause: impl ToString) -> Self {
        Self::new(Status::Crashed, cause)
    }

    /// A failure that says nothing about the engine, so that a resumed run tries again.
    pub(super) fn of_surroundings(cause: impl std::fmt::Display) -> Self {
        Self::crashed(format!("{NOT_THE_ENGINE}: {cause}"))
    }

    pub(super) fn of_scratch(error: impl std::fmt::Display) -> Self {
        Self::of_surroundings(format!("cannot write in the temporary folder: {error}"))
    }

    pub(super) fn skipped(cause: impl ToString) -> Self {
        Self::new(Status::Skipped, cause)
    }

    /// A panic goes on, so that the harness quotes what it printed, which names the line.
    pub(super) fn unsolved(unsolved: Unsolved) -> Self {
        match unsolved {
            Unsolved::Panicked(message) => std::panic::resume_unwind(Box::new(message)),
            Unsolved::NotSimulated(_) => Self::skipped(unsolved),
            _ => Self::crashed(unsolved),
        }
    }

    pub(super) fn timeout(limit: Duration) -> Self {
        let limit = humantime::format_duration(limit);
        Self::new(Status::Timeout, format!("timed out after {limit}"))
    }

    /// Fails if `held` bytes are more than the `limit`.
    pub(super) fn unless_within(limit: Option<u64>, held: Option<u64>) -> Result<(), Self> {
        let Some((limit, held)) = limit.zip(held).filter(|(limit, held)| held > limit) else {
            return Ok(());
        };
        let [limit, held] = [limit, held].map(|bytes| Unit::Bytes.show(bytes as f64));
        let cause = format!("held {held} of memory, which is over the limit of {limit}");
        Err(Self::new(Status::Oom, cause))
    }

    /// Adds what a process printed last, if anything.
    pub(super) fn quoting(mut self, ending: &str) -> Self {
        if !ending.is_empty() {
            self.cause = format!("{}: {ending}", self.cause);
        }
        self
    }
}

impl From<Fault> for Reply {
    fn from(fault: Fault) -> Self {
        Self {
            status: fault.status,
            error: fault.cause,
            ..Self::default()
        }
    }
}

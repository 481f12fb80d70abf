//! The request for one sample, and its reply.
//!
//! A newer harness talks to older binaries, so fields may be added, with defaults, but any other
//! change needs a new [`VERSION`].

use std::process::ExitStatus;
use std::time::Duration;

use searchbench_kit::{Audit, Improvement, Unsolved, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::keywords;

pub const VERSION: u32 = 1;

/// The argument that makes a binary take one sample of an engine.
pub const SAMPLE_ARGUMENT: &str = "__sample";

/// The same for each rank of an MPI job. The first gets the request, and replies.
pub const RANKS_ARGUMENT: &str = "__ranks";

/// Starts each line that is meant for the harness, among whatever else an engine prints.
pub const REPLY_PREFIX: &str = "searchbench-reply ";

#[derive(Debug, Serialize, Deserialize)]
pub struct Request<W> {
    pub version: u32,
    /// Empty for no pinning.
    pub cpus: Vec<usize>,
    pub timeout: Duration,
    /// The most memory that the work may hold.
    #[serde(default)]
    pub memory_bytes: Option<u64>,
    pub work: W,
}

keywords! {
    /// How a sample ended.
    pub Status {
        #[default]
        Ok = "ok",
        /// It ran out of its limit, or ended without a proof. That is a result, and no failure.
        Unsolved = "unsolved",
        Wrong = "wrong",
        Timeout = "timeout",
        Crashed = "crashed",
        /// It held more memory than the suite allows.
        Oom = "oom",
        /// Never started: the program is missing, or the engine refused the instance.
        Skipped = "skipped",
    }
}

keywords! {
    /// What a time or an instruction count covers.
    pub Timing {
        /// The search alone, by the engine's own clock.
        #[default]
        Own = "self",
        /// The whole process, start-up included.
        Process = "process",
    }
}

keywords! {
    /// Whose fault a failure was. A resumed run takes a sample again if it was not the engine's.
    pub Blame {
        #[default]
        Engine = "engine",
        Surroundings = "surroundings",
    }
}

/// Work for an engine in the runner's registry.
#[derive(Debug, Serialize, Deserialize)]
pub struct EngineWork {
    pub problem: String,
    pub engine: String,
    pub instance: Json,
    pub threads: usize,
    pub pass: Pass,
    /// In a timed or a brief pass, the first search is stopped after this long.
    #[serde(default)]
    pub limit: Option<Duration>,
    #[serde(default)]
    pub seed: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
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
    /// The same, with the workers divided among `machines` that are `latency` apart.
    SimulatedCluster { machines: usize, latency: Duration },
    /// Search twice, with another instance in between, and expect the same result. On one thread,
    /// audit the engine first.
    Reused { between: Json },
}

/// The fields are those of a row of `samples.csv`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub status: Status,
    pub error: String,
    pub blame: Option<Blame>,
    pub answer: Option<Value>,
    /// The search ran out of its limit, so it has no answer.
    pub stopped: bool,
    /// The value of a stopped search's best solution, whose witness holds.
    pub best: Option<Value>,
    /// No solution is better than this, by what a stopped search knew.
    pub bound: Option<Value>,
    /// Those of the sample's first search.
    pub improvements: Vec<Improvement>,
    /// How much of the tree was searched without pruning, in a pass that reuses the engine.
    pub audit: Audit,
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
    pub simulated: Option<Simulation>,
}

/// The figures of a simulation that a sample lacks. Times are in nodes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Simulation {
    pub span: Option<u64>,
    pub idle: Option<u64>,
    pub overhead: Option<u64>,
    pub steals: Option<u64>,
    pub busy_percent: String,
}

/// Worker, activity, task, start and end, as in a row of `trace.csv`.
pub type Span = (usize, String, Option<u64>, f64, f64);

/// Why there is no measurement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub status: Status,
    pub cause: String,
    pub blame: Blame,
}

impl Fault {
    pub fn new(status: Status, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self {
            status,
            cause,
            blame: Blame::Engine,
        }
    }

    pub fn crashed(cause: impl ToString) -> Self {
        Self::new(Status::Crashed, cause)
    }

    /// A failure that says nothing about the engine, so that a resumed run tries again.
    pub fn of_surroundings(cause: impl std::fmt::Display) -> Self {
        Self::crashed(format!("not the engine's fault: {cause}")).excused_if(true)
    }

    /// A job that is being ended may lose its sample before it loses the harness.
    pub fn ended(status: ExitStatus) -> Self {
        Self::crashed(format!("ended with {status}"))
            .excused_if(crate::system::was_told_to_end(status))
    }

    fn excused_if(mut self, is_excused: bool) -> Self {
        if is_excused {
            self.blame = Blame::Surroundings;
        }
        self
    }

    pub fn of_scratch(error: impl std::fmt::Display) -> Self {
        Self::of_surroundings(format!("cannot write in the temporary folder: {error}"))
    }

    pub fn skipped(cause: impl ToString) -> Self {
        Self::new(Status::Skipped, cause)
    }

    pub fn unsolved(unsolved: Unsolved) -> Self {
        match unsolved {
            Unsolved::NotSimulated(_) => Self::skipped(unsolved),
            _ => Self::crashed(unsolved),
        }
    }

    pub fn timeout(limit: Duration) -> Self {
        let limit = humantime::format_duration(limit);
        Self::new(Status::Timeout, format!("timed out after {limit}"))
    }

    /// Adds what a process printed last, if anything.
    pub fn quoting(mut self, ending: &str) -> Self {
        if !ending.is_empty() {
            self.cause = format!("{}: {ending}", self.cause);
        }
        // Another program can report a full disk only in the system's words.
        let signs = ["No space left on device", "Disk quota exceeded"];
        self.excused_if(signs.iter().any(|sign| ending.contains(sign)))
    }
}

impl From<Fault> for Reply {
    fn from(fault: Fault) -> Self {
        Self {
            status: fault.status,
            error: fault.cause,
            blame: Some(fault.blame),
            ..Self::default()
        }
    }
}

//! The harness's side of the sample protocol: the work that it asks for, and rows from the replies.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use searchbench_kit::Goal;
use searchbench_runner::protocol;
pub(super) use searchbench_runner::protocol::{
    EngineWork, Fault, Pass, REPLY_PREFIX, Reply, VERSION,
};
use serde::{Deserialize, Serialize};

use super::capture::one_line;
use crate::suite::{Input, Patterns, SuiteCase};
use crate::system;
use searchbench_results::record::{Clock, Sample, Simulated, Status};
use searchbench_results::units::Unit;

/// The argument that makes the harness take one sample of an outside program.
pub const LAUNCH_ARGUMENT: &str = "__launch";

/// Whether the executable with this `code` serves requests, as any that calls `main` does. Asking it
/// would run some other program with arguments that were not meant for it.
pub fn is_harness(code: &[u8]) -> bool {
    String::from_utf8_lossy(code).contains(REPLY_PREFIX)
}

/// Systems count CPU time in steps, so a short search may seem to have taken none.
const SHORTEST_CPU_SECONDS: f64 = 1e-9;

pub(super) type Request = protocol::Request<Work>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Engine(EngineWork),
    Program(ProgramWork),
}

/// An outside program to launch.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct ProgramWork {
    pub command: Vec<String>,
    /// JSON cannot hold a `PathBuf` that is not UTF-8.
    pub directory: OsString,
    pub env: Vec<(String, String)>,
    pub stdin: Option<Input>,
    /// How to read its output; `None` for a build step, which only has to succeed.
    pub patterns: Option<Patterns>,
    pub exit_codes: Option<Vec<i32>>,
    /// It is asked to end after this long, and that is a result.
    pub limit: Option<Duration>,
    pub values: Values,
    pub clock: Option<Clock>,
}

/// How to read and compare a problem's values.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Values {
    pub goal: Option<Goal>,
    /// Whether they have fractions, so that the dot of `14.200` begins one.
    pub are_real: bool,
}

impl ProgramWork {
    /// The same program, started by the command `launcher`.
    pub(super) fn under(mut self, launcher: Vec<String>) -> Self {
        let beside_suite = system::program_file(&Path::new(&self.directory).join(&self.command[0]));
        if beside_suite.is_file() {
            self.command[0] = beside_suite.display().to_string();
        }
        self.command.splice(0..0, launcher);
        self.limit = None;
        // Python would order its sets at random. The suite's own value comes later, and wins.
        self.env
            .insert(0, ("PYTHONHASHSEED".to_owned(), "0".to_owned()));
        self
    }
}

/// A reply's fields have the names of the columns, so a new one needs no word here.
pub(super) fn sample(mut reply: Reply, case: &SuiteCase) -> Sample {
    for text in [
        &mut reply.error,
        &mut reply.counters,
        &mut reply.stray_cpus,
        &mut reply.warning,
    ] {
        *text = one_line(text);
    }
    if reply.stopped && reply.status == Status::Ok {
        reply.status = Status::Unsolved;
    }
    let benchmark = case.benchmark;
    if benchmark.limit_seconds.is_none() && case.program.is_none() {
        reply.improvements.clear();
    }
    if benchmark.limit_seconds.and(benchmark.goal).is_some() {
        reply.best = benchmark.best_of(reply.answer.into_iter().chain(reply.best));
    }
    if benchmark.clock == Some(Clock::Cpu) && reply.seconds.is_some() {
        reply.seconds = Some(reply.cpu_seconds.unwrap_or(0.0).max(SHORTEST_CPU_SECONDS));
        reply.idle_seconds = None;
    }
    let columns = serde_json::to_string(&reply).and_then(|json| serde_json::from_str(&json));
    case.name_row(columns.expect("a reply and a row agree on the types of their fields"))
}

pub(super) fn simulation(reply: Reply, case: &SuiteCase) -> Simulated {
    let figures = reply.simulated.unwrap_or_default();
    Simulated {
        status: reply.status,
        answer: reply.answer,
        nodes: reply.nodes,
        error: one_line(&reply.error),
        counters: one_line(&reply.counters),
        span: figures.span,
        idle: figures.idle,
        overhead: figures.overhead,
        steals: figures.steals,
        busy_percent: figures.busy_percent,
        ..case.blank_simulation()
    }
}

/// Fails if `held` bytes are more than the `limit`.
pub(super) fn within_memory(limit: Option<u64>, held: Option<u64>) -> Result<(), Fault> {
    let Some((limit, held)) = limit.zip(held).filter(|(limit, held)| held > limit) else {
        return Ok(());
    };
    let [limit, held] = [limit, held].map(|bytes| Unit::Bytes.show(bytes as f64));
    let cause = format!("held {held} of memory, which is over the limit of {limit}");
    Err(Fault::new(Status::Oom, cause))
}

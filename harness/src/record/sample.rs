//! The rows of `samples.csv`, `ceiling.csv` and `trace.csv`.

use std::fmt;

use searchbench_engines::Answer;
use serde::{Deserialize, Serialize};

/// One case, measured once in a process of its own. Figures are for one iteration, and `None`
/// where they were not measured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub benchmark: String,
    pub problem: String,
    /// The label of an [`InstanceInfo`](super::InstanceInfo).
    pub instance: String,
    /// The name with its parameters, as the suite spells it.
    pub engine: String,
    pub threads: usize,
    /// From 1. Samples of one round ran close together, so they may be paired.
    pub round: u32,
    pub status: Status,
    pub answer: Option<Answer>,
    pub nodes: Option<u64>,
    pub iterations: Option<u64>,
    pub seconds: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub setup_seconds: Option<f64>,
    pub peak_rss_bytes: Option<u64>,
    pub peak_heap_bytes: Option<u64>,
    pub timing: Option<Timing>,
    pub checked: Checked,
    /// Why the status is not `ok`, in one line.
    pub error: String,
    /// For an inexact engine, its answer less the right one.
    pub answer_error: Option<Answer>,
    /// The engine's own counters, as `name=value name=value`.
    pub counters: String,
}

/// Declares an enum that files spell in lower case.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub(crate) enum $name {
            $($(#[$meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub(crate) fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

keywords! {
    /// How a sample ended.
    Status {
        #[default]
        Ok = "ok",
        Wrong = "wrong",
        Timeout = "timeout",
        Crashed = "crashed",
        /// Never started: the program is missing, or the engine refused the instance.
        Skipped = "skipped",
    }
}

keywords! {
    /// What `seconds` covers.
    Timing {
        /// The search alone, by the engine's own clock.
        #[default]
        Own = "self",
        /// The whole process, start-up included.
        Process = "process",
    }
}

keywords! {
    /// What the answer was held against.
    Checked {
        Known = "known",
        /// The answers of the other engines.
        Agreed = "agreed",
        #[default]
        None = "none",
    }
}

/// What the machine gains from `threads` CPUs when the work shares nothing: that many one-thread
/// processes at once, against one alone. There is one for each benchmark, thread count and round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ceiling {
    pub benchmark: String,
    pub instance: String,
    pub engine: String,
    pub threads: usize,
    pub round: u32,
    pub alone_seconds: f64,
    /// The harmonic mean over the processes that ran together.
    pub together_seconds: f64,
}

impl Ceiling {
    /// The speed-up that no parallel engine should be expected to pass.
    pub(crate) fn gain(&self) -> f64 {
        self.threads as f64 * self.alone_seconds / self.together_seconds
    }
}

/// A stretch of one worker's time in a traced case.
///
/// Spans may nest, and the innermost tells what the worker was doing. Outside every span, and in
/// one named `wait`, it was idle. Time 0 is the start of the search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TraceRow {
    pub benchmark: String,
    pub instance: String,
    pub engine: String,
    pub threads: usize,
    /// From 0.
    pub worker: usize,
    pub activity: String,
    /// Set for work that is independent of all other work.
    pub task: Option<u64>,
    pub start_seconds: f64,
    pub end_seconds: f64,
}

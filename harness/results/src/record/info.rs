//! `run.json`: all that a report needs beside the samples.

use std::collections::BTreeMap;
use std::fmt;

use searchbench_kit::{Goal, Value};
pub use searchbench_runner::protocol::dialogue::{Build, Instance as InstanceInfo};
use serde::{Deserialize, Serialize};

use super::{NamedFile, Network, Target};

/// The version of a results folder's format.
pub const FORMAT_VERSION: u32 = 1;

/// What was run, where, and by which build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub format_version: u32,
    pub suite: SuiteInfo,
    /// Decides the order of the samples in each round.
    pub seed: u64,
    /// The command that repeats the run, quoted for a shell.
    pub command: String,
    /// In RFC 3339 form, UTC.
    pub started: String,
    pub machine: Machine,
    pub build: Build,
    /// Of the repository that the run was started in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// Set if instructions were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counter: Option<Counter>,
    /// What this system could not do or measure, a sentence each.
    pub notes: Vec<String>,
    /// What outside programs' commands name, less what the programs write themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<NamedFile>,
    /// A fingerprint of each outside program's table and of each instance, by what a message calls it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub definitions: BTreeMap<String, String>,
    /// From 2, once it has been extended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sitting: Option<u32>,
    /// How much of its budget a run with a `precision` has used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spent_seconds: Option<f64>,
    /// Set if this is one part of a run. It then has rows for only some of the suite's instances.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<PartInfo>,
    /// Set if `merge` made it, of so many parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_parts: Option<usize>,
}

/// Part `index` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartInfo {
    pub index: u32,
    pub of: u32,
    /// The rows of its `samples.csv`, once it is finished.
    pub samples: Option<usize>,
    /// The rows of its `ceiling.csv`, `trace.csv` and `progress.csv`, once it is finished. Older parts do not say.
    pub ceilings: Option<usize>,
    pub spans: Option<usize>,
    pub improvements: Option<usize>,
}

/// A suite after expansion and filtering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuiteInfo {
    pub name: String,
    /// Changes with anything that changes what is measured.
    pub fingerprint: String,
    pub benchmarks: Vec<BenchmarkInfo>,
    pub targets: Vec<Target>,
    /// How narrow the intervals of ratios must be, as a share. If set, rounds were added until they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
}

/// Engines that are compared on the same instances.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BenchmarkInfo {
    pub name: String,
    pub problem: String,
    /// What is asked, if the suite declares the problem itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// Set if the answers are optima.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// The share by which real values may differ. It is set if they are real.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// The title of the axis that [`InstanceInfo::size`] lies on.
    pub size_title: String,
    /// The engine that ratios are taken against: the suite's choice, or else the first.
    pub relative_to: String,
    pub rounds: u32,
    pub timeout_seconds: f64,
    /// Running out of it is a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_seconds: Option<f64>,
    /// Whether each round has another seed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_seeds: bool,
    /// The harness's clock, if that takes the place of the engines' own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    /// The most that a sample may hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_bytes: Option<u64>,
    /// For parallel engines. Serial ones run on one thread only.
    pub threads: Vec<usize>,
    /// The numbers of workers that parallel engines are simulated on, which begin with 1 if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub simulate: Vec<usize>,
    /// Set if the simulated workers are divided among machines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Network>,
    /// The words that start an engine on several ranks, if it has such an engine.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub launcher: Vec<String>,
    pub instances: Vec<InstanceInfo>,
    pub engines: Vec<EngineInfo>,
}

impl BenchmarkInfo {
    /// For real values, unless the problem says otherwise.
    pub const TOLERANCE: f64 = 1e-9;

    pub fn agree(&self, value: Value, other: Value) -> bool {
        value.agrees_with(other, self.tolerance.unwrap_or(Self::TOLERANCE))
    }

    /// Whether `value` is better than `other`, by more than the tolerance.
    pub fn beats(&self, value: Value, other: Value) -> bool {
        self.goal.is_some_and(|goal| goal.prefers(value, other)) && !self.agree(value, other)
    }

    /// The best of the `values`, or without a goal the last.
    pub fn best_of(&self, values: impl Iterator<Item = Value>) -> Option<Value> {
        match self.goal {
            Some(Goal::Minimise) => values.min(),
            Some(Goal::Maximise) => values.max(),
            None => values.last(),
        }
    }

    /// Whether a value can be near the right one. A game's score has no such measure.
    pub fn has_gaps(&self) -> bool {
        self.goal.is_some() || (self.about.is_some() && self.engines.iter().any(|it| !it.exact))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    Cpu,
    Wall,
}

/// An engine with its parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EngineInfo {
    /// As in `samples.csv`.
    pub name: String,
    pub idea: String,
    pub builds_on: Option<String>,
    pub parallel: bool,
    /// Whether the node count repeats on several threads.
    pub deterministic: bool,
    pub exact: bool,
    /// What it counts. Counts of different things do not compare.
    pub node: String,
    /// Set for an outside program.
    pub command: Option<Vec<String>>,
    /// The most rounds that it takes part in, if it has a limit of its own.
    pub rounds: Option<u32>,
    /// Set if it runs on several ranks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<usize>,
    /// The same for engines that run the same code. They share its bugs, and so have one vote on an
    /// answer. It is not stored, since it changes when a program is built.
    #[serde(skip)]
    pub implementation: String,
}

impl EngineInfo {
    /// The rounds that it takes part in, when a benchmark offers so many.
    pub fn rounds(&self, offered: u32) -> u32 {
        self.rounds.map_or(offered, |most| most.min(offered))
    }

    /// The thread counts that it runs on, when a benchmark offers these.
    pub fn threads<'a>(&self, offered: &'a [usize]) -> &'a [usize] {
        if self.parallel { offered } else { &[1] }
    }
}

/// The computer that took the samples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub cpu: String,
    /// The numbers that tell its design, since cloud machines give several designs one name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cpu_model: String,
    pub arch: String,
    pub os: String,
    pub logical_cpus: usize,
    pub physical_cores: Option<usize>,
    /// How many CPUs the harness was allowed to use.
    pub usable_cpus: usize,
    /// The CPUs that samples may be pinned to, grouped by physical core. Empty without pinning.
    pub topology: Vec<Vec<usize>>,
    /// The CPUs of the run: a sample on T threads was pinned to the first T.
    pub pinned_cpus: Vec<usize>,
    /// What the fast paths ran on: `avx2` or `portable`.
    pub instruction_set: String,
    /// Whether the few engines with a path for AVX-512 could take it.
    pub has_avx512: bool,
}

impl Machine {
    /// The instruction sets, as a reader is told them.
    pub fn instruction_sets(&self) -> String {
        let wider = if self.has_avx512 { " and avx512" } else { "" };
        format!("{}{wider}", self.instruction_set)
    }
}

/// A commit of the user's repository.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Commit {
    pub id: String,
    /// When it was committed, in RFC 3339 form, UTC.
    pub date: String,
    pub subject: String,
    /// How many commits lead up to it. A shallow clone cannot tell.
    pub number: Option<u64>,
    /// The ids of its parents, which a shallow clone knows too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    /// Whether tracked files had changes that were not committed.
    pub dirty: bool,
}

impl Commit {
    /// As in `1a2b3c4`, or `1a2b3c4-dirty`.
    pub fn short(&self) -> String {
        let suffix = if self.dirty { "-dirty" } else { "" };
        format!("{:.7}{suffix}", self.id)
    }
}

impl fmt::Display for Commit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.short(), self.subject)
    }
}

/// What counted a run's instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counter {
    /// As in `valgrind-3.19.0`.
    pub tool: String,
    /// What the fast paths ran on under it. Empty if only outside programs were counted.
    pub instruction_set: String,
}

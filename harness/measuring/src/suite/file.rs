//! A suite as TOML spells it, with the place of every value.

use std::collections::BTreeMap;

use searchbench_kit::Goal;
use searchbench_results::record::Clock;
use serde::Deserialize;
use toml::{Spanned, Value};

/// A key that may be absent.
pub(super) type Key<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a suite")]
pub(super) struct SuiteFile {
    pub version: Key<u32>,
    pub seed: Option<u64>,
    pub rounds: Key<i64>,
    pub timeout: Key<Value>,
    pub limit: Key<Value>,
    pub seeds: Key<i64>,
    pub clock: Option<Clock>,
    pub memory: Key<Value>,
    pub min_time: Key<Value>,
    pub precision: Key<Value>,
    pub budget: Key<Value>,
    pub threads: Key<Value>,
    pub simulate: Key<Value>,
    pub workers_per_machine: Key<usize>,
    pub latency: Key<Value>,
    pub launcher: Key<Vec<String>>,
    #[serde(default)]
    pub problem: BTreeMap<Spanned<String>, ProblemTable>,
    #[serde(default)]
    pub benchmark: Vec<Spanned<BenchmarkTable>>,
    #[serde(default)]
    pub engine: BTreeMap<Spanned<String>, EngineTable>,
    #[serde(default)]
    pub target: Vec<Spanned<TargetTable>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [problem.NAME] table")]
pub(super) struct ProblemTable {
    pub about: Option<String>,
    pub goal: Option<Goal>,
    pub tolerance: Key<f64>,
    pub size: Option<String>,
    pub counts: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[benchmark]] table")]
pub(super) struct BenchmarkTable {
    pub name: Key<String>,
    pub problem: Spanned<String>,
    pub instances: Spanned<Vec<Spanned<Value>>>,
    pub family: Key<String>,
    pub answers: Key<String>,
    pub engines: Key<Vec<Spanned<String>>>,
    pub threads: Key<Value>,
    pub ranks: Key<Value>,
    pub relative_to: Key<String>,
    pub rounds: Key<i64>,
    pub timeout: Key<Value>,
    pub limit: Key<Value>,
    pub seeds: Key<i64>,
    pub clock: Option<Clock>,
    pub memory: Key<Value>,
    #[serde(default)]
    pub trace: bool,
    pub simulate: Key<Value>,
    pub workers_per_machine: Key<usize>,
    pub latency: Key<Value>,
    pub weak: Key<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [engine.NAME] table")]
pub(super) struct EngineTable {
    pub command: Spanned<Value>,
    pub old_command: Key<Value>,
    pub build: Key<Value>,
    pub files: Key<String>,
    pub parameters: Key<Value>,
    pub env: Key<Value>,
    pub stdin: Key<Value>,
    pub memory: Key<Value>,
    pub answer: Key<String>,
    pub best: Key<String>,
    pub bound: Key<String>,
    pub proven: Key<String>,
    pub exit_codes: Key<Vec<i32>>,
    pub nodes: Key<String>,
    pub seconds: Key<String>,
    pub idea: Option<String>,
    pub counts: Option<String>,
    pub parallel: Option<bool>,
    pub deterministic: Option<bool>,
    pub exact: Option<bool>,
    pub rounds: Key<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[target]] table")]
pub(super) struct TargetTable {
    pub benchmark: Spanned<String>,
    pub engine: Key<String>,
    pub instance: Key<Value>,
    pub threads: Option<usize>,
    pub family: Key<String>,
    pub min_solved: Option<usize>,
    pub max_gap: Key<Value>,
    pub max_time: Key<Value>,
    pub max_memory: Key<Value>,
    pub nodes: Option<u64>,
    pub faster_than: Key<String>,
    pub by: Key<f64>,
    pub requires: Key<String>,
}

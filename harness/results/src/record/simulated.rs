//! The rows of `simulated.csv`, and the machines that their workers were on.

use std::time::Duration;

use searchbench_kit::Value;
use serde::{Deserialize, Serialize};

use super::row::columns;
use super::{Checked, Sample, Status};

columns! {
    /// One case on simulated workers. Times are in nodes, and the same on every machine.
    Simulated {
        benchmark: String,
        instance: String,
        engine: String,
        workers: usize,
        /// The time from the start to the answer.
        span: Option<u64>,
        nodes: Option<u64>,
        /// The time that all workers together had nothing to do.
        idle: Option<u64>,
        /// The time that they spent on steals and splits.
        overhead: Option<u64>,
        steals: Option<u64>,
        /// `skipped` for an engine that cannot be simulated.
        status: Status,
        answer: Option<Value>,
        checked: Checked,
        /// Why the status is not `ok`, in one line.
        error: String,
        /// The engine's own counters, as `name=value name=value`.
        counters: String,
        /// The timeline: the percentage of workers that searched in each equal slice of the span,
        /// as `3 60 99`.
        busy_percent: String,
    }
}

impl Simulated {
    /// How it ended, as a sample without figures.
    pub fn outcome(&self) -> Sample {
        Sample {
            benchmark: self.benchmark.clone(),
            instance: self.instance.clone(),
            engine: self.engine.clone(),
            status: self.status,
            answer: self.answer,
            error: self.error.clone(),
            ..Sample::default()
        }
    }
}

/// Simulated machines of one size, which talk only in messages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub workers_per_machine: usize,
    /// The time that a message takes.
    pub latency_seconds: f64,
}

impl Network {
    /// The fewest machines that hold so many `workers`.
    pub fn machines(self, workers: usize) -> usize {
        workers.div_ceil(self.workers_per_machine.max(1))
    }

    pub fn latency(self) -> Duration {
        Duration::from_secs_f64(self.latency_seconds)
    }
}

//! The rows of `simulated.csv`.

use searchbench_kit::Value;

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

//! What the commands that answer single instances share.

use std::time::Instant;

use anyhow::Result;
use searchbench_engines::{Answer, Context, MAX_THREADS, Outcome, Problem, Selected};
use serde::Serialize;
use serde_json::{Map, Value};

use super::exit::Failure;
use super::output::outln;
use super::progress;
use crate::registry::Registry;
use crate::system;
use crate::units::counted;

/// `--engine`, `--threads` and `--json`.
#[derive(clap::Args, Clone, Debug)]
pub(super) struct EngineArgs {
    /// The engine, from `searchbench list` [default: the fastest for the instance]
    #[arg(long, value_name = "NAME[:KEY=VALUE,...]")]
    pub engine: Option<String>,

    /// Threads for a parallel engine [default: the CPUs that this process may use]
    #[arg(long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// Print one JSON object a line, and nothing else
    #[arg(long)]
    pub json: bool,
}

impl EngineArgs {
    /// Starts the workers. One context serves any number of instances.
    pub(super) fn context(&self) -> Result<Context> {
        let usable = || system::usable_cpus().min(MAX_THREADS);
        let threads = self.threads.unwrap_or_else(usable);
        Ok(Context::new(threads)?)
    }

    /// The engine that was named, or the fastest for `instance`.
    pub(super) fn select<P: Problem>(
        &self,
        registry: &Registry,
        instance: &P::Instance,
    ) -> Result<Selected<P>> {
        let ladder = registry.ladder::<P>()?;
        Ok(ladder.select_for(self.engine.as_deref(), instance)?)
    }
}

fn thread_count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok();
    count
        .filter(|count| (1..=MAX_THREADS).contains(count))
        .ok_or_else(|| format!("use a number from 1 to {MAX_THREADS}"))
}

/// An answered instance.
pub(super) struct Solved<W> {
    pub outcome: Outcome<W>,
    /// Of the search alone.
    pub seconds: f64,
    pub engine: String,
    /// 1 for a serial engine, whatever was offered.
    pub threads: usize,
}

/// Prepares, times the search under a progress bar, and checks the witness.
pub(super) fn solve<P: Problem>(
    engine: &Selected<P>,
    instance: &P::Instance,
    context: &Context,
) -> Result<Solved<P::Witness>> {
    let mut job = engine.prepare(instance, context)?;
    let (outcome, elapsed) = progress::watch(context.progress(), || {
        context.pool().install(|| {
            let start = Instant::now();
            (job.solve(context), start.elapsed())
        })
    });
    let (name, outcome) = (engine.choice(), outcome?);
    let description = engine.description();
    if description.exact {
        P::check(instance, outcome.answer, &outcome.witness)
            .map_err(|fault| Failure(format!("{name} gave a wrong answer: {fault}")))?;
    }
    Ok(Solved {
        outcome,
        seconds: elapsed.as_secs_f64(),
        engine: name.to_owned(),
        threads: match description.parallel {
            true => context.threads(),
            false => 1,
        },
    })
}

impl<W: Serialize> Solved<W> {
    /// Prints the JSON line. The fields of the witness, and of `extra` (a struct, a map or `()`),
    /// join it.
    pub(super) fn print_json(&self, extra: impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Line<'a, E> {
            answer: Answer,
            nodes: u64,
            seconds: f64,
            engine: &'a str,
            threads: usize,
            #[serde(flatten)]
            evidence: Map<String, Value>,
            #[serde(flatten)]
            extra: E,
        }
        let line = Line {
            answer: self.outcome.answer,
            nodes: self.outcome.nodes,
            seconds: self.seconds,
            engine: &self.engine,
            threads: self.threads,
            evidence: self.evidence()?,
            extra,
        };
        Ok(outln!("{}", serde_json::to_string(&line)?)?)
    }

    fn evidence(&self) -> Result<Map<String, Value>> {
        let mut fields = match serde_json::to_value(&self.outcome.witness)? {
            Value::Object(fields) => fields,
            Value::Null => Map::new(),
            other => Map::from_iter([("witness".to_owned(), other)]),
        };
        if !self.outcome.counters.is_empty() {
            let counters = serde_json::to_value(&self.outcome.counters)?;
            fields.insert("counters".to_owned(), counters);
        }
        Ok(fields)
    }

    /// The cost in words: `2,057 nodes in 12.3 µs (167 M/s), bitboard on 1 thread`.
    pub(super) fn cost(&self) -> String {
        let nodes = counted(self.outcome.nodes as usize, "node");
        let time = std::time::Duration::from_secs_f64(self.seconds);
        let rate = self.outcome.nodes as f64 / self.seconds.max(1e-9) / 1e6;
        let threads = counted(self.threads, "thread");
        format!(
            "{nodes} in {time:.2?} ({rate:.1} M/s), {} on {threads}",
            self.engine
        )
    }
}

//! What the commands that answer single instances share.

use std::time::Instant;

use anyhow::{Error, Result, anyhow};
use searchbench_engines::{
    Answer, Cancelled, Context, Description, MAX_THREADS, Outcome, Problem, Schedule, Selected,
    Unsolved,
};
use serde::Serialize;
use serde_json::{Map, Value};

use super::exit::Failure;
use super::output::outln;
use super::progress;
use crate::registry::Registry;
use crate::system;
use crate::units::{counted, grouped};

/// `--engine`, `--threads`, `--simulate` and `--json`.
#[derive(clap::Args, Clone, Debug)]
pub(super) struct EngineArgs {
    /// The engine, from `searchbench list` [default: the fastest for the instance]
    #[arg(long, value_name = "NAME[:KEY=VALUE,...]")]
    pub engine: Option<String>,

    /// Threads for a parallel engine [default: the CPUs that this process may use]
    #[arg(long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// Run on P simulated workers, whose clocks count nodes; the figures repeat on any machine
    #[arg(long, value_name = "P", value_parser = thread_count, conflicts_with = "threads")]
    #[arg(allow_negative_numbers = true)]
    pub simulate: Option<usize>,

    /// Print one JSON object a line, and nothing else
    #[arg(long)]
    pub json: bool,
}

impl EngineArgs {
    /// Starts the workers. One context serves any number of instances.
    pub(super) fn context(&self) -> Result<Context> {
        system::save_address_space();
        if let Some(workers) = self.simulate {
            return Ok(Context::simulated(workers, None)?);
        }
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

/// An engine as it was written, with its description.
pub(super) type Chosen<'a> = (&'a str, &'a Description);

/// An answered instance.
pub(super) struct Solved<W> {
    pub outcome: Outcome<W>,
    /// Of the search alone.
    pub seconds: f64,
    pub engine: String,
    pub is_exact: bool,
    /// 1 for a serial engine or a simulation, whatever was offered.
    pub threads: usize,
}

/// Prepares, times the search, and checks the witness.
pub(super) fn solve<P: Problem>(
    engine: &Selected<P>,
    instance: &P::Instance,
    context: &Context,
) -> Result<Solved<P::Witness>> {
    let mut job = engine.prepare(instance, context)?;
    let chosen = (engine.choice(), engine.description());
    let (outcome, timing) = timed(chosen, context, || job.run(context))?;
    if engine.description().exact {
        P::check(instance, outcome.answer, &outcome.witness)
            .map_err(|fault| wrong_answer(engine.choice(), &fault))?;
    }
    Ok(timing.of(outcome))
}

pub(super) fn wrong_answer(engine: &str, fault: &str) -> Failure {
    Failure(format!("{engine} gave a wrong answer: {fault}"))
}

/// What is known of a search besides its outcome.
pub(super) struct Timing<'a> {
    engine: Chosen<'a>,
    seconds: f64,
    threads: usize,
}

/// Times `search` under a progress bar.
pub(super) fn timed<'a, R: Send>(
    engine @ (choice, description): Chosen<'a>,
    context: &Context,
    search: impl FnOnce() -> Result<R, Unsolved> + Send,
) -> Result<(R, Timing<'a>)> {
    let (result, elapsed) = progress::watch(context.progress(), || {
        context.pool().install(|| {
            let start = Instant::now();
            (search(), start.elapsed())
        })
    });
    let result = result.map_err(|unsolved| match unsolved {
        Unsolved::Cancelled => Error::new(Cancelled),
        Unsolved::Panicked(_) => Failure(format!("{choice}: {unsolved}")).into(),
        _ => anyhow!("{choice}: {unsolved}"),
    })?;
    let is_parallel = description.parallel && !context.is_simulated();
    let timing = Timing {
        engine,
        seconds: elapsed.as_secs_f64(),
        threads: if is_parallel { context.threads() } else { 1 },
    };
    Ok((result, timing))
}

impl Timing<'_> {
    pub(super) fn of<W>(self, outcome: Outcome<W>) -> Solved<W> {
        let (choice, description) = self.engine;
        Solved {
            outcome,
            seconds: self.seconds,
            engine: choice.to_owned(),
            is_exact: description.exact,
            threads: self.threads,
        }
    }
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

    /// The fields of the witness. One that is no struct is itself the field `witness`.
    pub(super) fn witness_fields(&self) -> Result<Map<String, Value>> {
        Ok(match serde_json::to_value(&self.outcome.witness)? {
            Value::Object(fields) => fields,
            Value::Null => Map::new(),
            other => Map::from_iter([("witness".to_owned(), other)]),
        })
    }

    fn evidence(&self) -> Result<Map<String, Value>> {
        let mut fields = self.witness_fields()?;
        let mut add = |key: &str, value: Value| fields.insert(key.to_owned(), value);
        if !self.outcome.counters.is_empty() {
            add("counters", serde_json::to_value(&self.outcome.counters)?);
        }
        if let Some(schedule) = self.outcome.schedule {
            add("workers", schedule.workers.into());
            add("span", schedule.span.into());
            add("idle", schedule.idle.into());
            add("overhead", schedule.overhead.into());
            add("busy_percent", schedule.busy_percent.as_slice().into());
        }
        Ok(fields)
    }

    /// The cost in words: `2,057 nodes in 12.3 µs (167 M/s), bitboard on 1 thread`.
    pub(super) fn cost(&self) -> String {
        let nodes = counted(self.outcome.nodes as usize, "node");
        if let Some(schedule) = self.outcome.schedule {
            return format!("{nodes}, {}", self.simulated_cost(schedule));
        }
        let time = std::time::Duration::from_secs_f64(self.seconds);
        let rate = self.outcome.nodes as f64 / self.seconds.max(1e-9) / 1e6;
        let threads = counted(self.threads, "thread");
        format!(
            "{nodes} in {time:.2?} ({rate:.1} M/s), {} on {threads}",
            self.engine
        )
    }

    fn simulated_cost(&self, schedule: Schedule) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let span = schedule.span.max(1) as f64;
        let percent = |time: u64| 100.0 * time as f64 / span / schedule.workers as f64;
        let bar = |percent: u8| BARS[(usize::from(percent) * BARS.len() / 100).min(BARS.len() - 1)];
        let lines = [
            format!(
                "{} on {}",
                self.engine,
                counted(schedule.workers, "simulated worker")
            ),
            format!(
                "span {} nodes: {:.1} workers busy on average, {:.1}% idle, {:.1}% spent on sharing",
                grouped(schedule.span),
                self.outcome.nodes as f64 / span,
                percent(schedule.idle),
                percent(schedule.overhead),
            ),
            format!(
                "busy over time: {}",
                String::from_iter(schedule.busy_percent.map(bar))
            ),
        ];
        lines.join("\n  ")
    }
}

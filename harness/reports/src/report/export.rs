//! A run as JSON: our own, and that of two services that keep a history of benchmarks.

use anyhow::Result;
use searchbench_results::stats::Estimate;
use searchbench_results::summary::{CaseSummary, Metric, Summary};
use searchbench_results::units::{Unit, counted};
use serde::Serialize;
use serde_json::{Map, Value, json};

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Export {
    /// Every case, with the run's commit, machine and build
    Json,
    /// For `bencher run --adapter json_v0`
    Bencher,
    /// For its tool `customSmallerIsBetter`
    GithubActionBenchmark,
}

impl Export {
    pub fn of(self, summary: &Summary) -> Result<String> {
        let timed = summary.cases().filter(|it| it.competes());
        let timed = timed.filter_map(|case| Some((case, case.seconds?)));
        let text = match self {
            Self::Json => serde_json::to_string_pretty(&run(summary)),
            Self::Bencher => serde_json::to_string_pretty(&Map::from_iter(timed.map(bencher))),
            Self::GithubActionBenchmark => {
                serde_json::to_string_pretty(&Vec::from_iter(timed.flat_map(github)))
            }
        };
        Ok(text? + "\n")
    }
}

/// `json!` cannot hold an answer beyond 64 bits, so only the way to those is typed.
#[derive(Serialize)]
struct Run {
    #[serde(flatten)]
    facts: Value,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    #[serde(flatten)]
    figures: Value,
    answer: Option<searchbench_kit::Value>,
}

fn run(summary: &Summary) -> Run {
    let run = &summary.run;
    let facts = json!({
        "format_version": FORMAT_VERSION, "suite": run.suite.name, "started": run.started,
        "commit": run.commit, "machine": run.machine, "build": run.build, "counter": run.counter,
    });
    let cases = summary.cases().map(case).collect();
    Run { facts, cases }
}

/// The keys have the names and the units of the columns of `summary.csv`.
fn case(case: &CaseSummary) -> Case {
    let [low, high] = case
        .seconds
        .and_then(bounds)
        .map_or([None; 2], |it| it.map(Some));
    let mut figures = json!({
        "name": case.name(), "benchmark": *case.benchmark, "instance": *case.instance,
        "engine": *case.engine, "threads": case.threads, "status": case.status, "error": case.error,
        "disqualified": case.disqualified, "samples": case.samples, "timing": case.timing,
        "median_seconds": case.seconds.map(|it| it.value), "median_seconds_low": low,
        "median_seconds_high": high, "nodes": case.nodes, "precision_met": case.meets_precision,
    });
    for &metric in Metric::ALL {
        figures[metric.key()] = number(case, metric);
    }
    let answer = case.answer;
    Case { figures, answer }
}

/// Bytes and counts are whole numbers.
fn number(case: &CaseSummary, metric: Metric) -> Value {
    match metric.unit() {
        Unit::Bytes | Unit::Count => case.figure(metric).map(|it| it as u64).into(),
        _ => case.figure(metric).into(),
    }
}

/// JSON has no infinity, which an interval of too few rounds may reach.
fn bounds(estimate: Estimate) -> Option<[f64; 2]> {
    let interval = estimate.interval.filter(|it| it.high.is_finite())?;
    Some([interval.low, interval.high])
}

fn bencher((case, seconds): (&CaseSummary, Estimate)) -> (String, Value) {
    let nanoseconds = seconds.map(|seconds| (seconds * 1e12).round() / 1e3);
    let mut measures = json!({ "latency": { "value": nanoseconds.value } });
    if let Some([low, high]) = bounds(nanoseconds) {
        measures["latency"]["lower_value"] = low.into();
        measures["latency"]["upper_value"] = high.into();
    }
    for (measure, count) in [
        ("nodes", case.nodes),
        ("instructions", number(case, Metric::Instructions).as_u64()),
    ] {
        if let Some(count) = count {
            measures[measure] = json!({ "value": count });
        }
    }
    (case.name(), measures)
}

/// An entry has one figure, so a count gets an entry of its own. The unit must not change between runs.
fn github((case, seconds): (&CaseSummary, Estimate)) -> impl Iterator<Item = Value> {
    let milliseconds = seconds.map(|seconds| (seconds * 1e12).round() / 1e9);
    let extra = format!("median of {}", counted(case.times.len(), "sample"));
    let mut time =
        json!({ "name": case.name(), "unit": "ms", "value": milliseconds.value, "extra": extra });
    if let Some([low, high]) = bounds(milliseconds) {
        let margin = (high - milliseconds.value).max(milliseconds.value - low);
        time["range"] = format!("± {}", Unit::Plain.show(margin)).into();
    }
    let name = format!("{} (instructions)", case.name());
    let count = number(case, Metric::Instructions)
        .as_u64()
        .map(|count| json!({ "name": name, "unit": "instructions", "value": count }));
    [time].into_iter().chain(count)
}

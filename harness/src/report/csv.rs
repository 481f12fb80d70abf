//! `summary.csv`: a row for each case, in base units.

use std::io::Write;

use anyhow::Result;

use crate::escape::csv_cell;
use crate::stats::Estimate;
use crate::summary::{Benchmark, CaseSummary, Scaling, Summary};

const HEADER: &str = "benchmark,problem,instance,engine,threads,status,rank,tied,samples,answer,\
    answer_error,checked,timing,median_seconds,median_seconds_low,median_seconds_high,relative_to,\
    speed_ratio,speed_ratio_low,speed_ratio_high,nodes,nodes_repeat,node_ratio,nodes_per_second,\
    setup_seconds,peak_rss_bytes,peak_heap_bytes,cpu_use,speedup,speedup_low,speedup_high,\
    speedup_over_best_serial,speedup_over_best_serial_low,speedup_over_best_serial_high,efficiency,\
    serial_fraction,search_overhead,ceiling,share_of_ceiling,error";

pub(super) fn write(summary: &Summary, file: impl Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(HEADER.split(','))?;
    for benchmark in &summary.benchmarks {
        for cases in benchmark.by_instance() {
            let baseline = cases
                .iter()
                .find(|case| case.entrant() == benchmark.baseline);
            for case in cases {
                writer.write_record(row(benchmark, case, baseline))?;
            }
        }
    }
    Ok(writer.flush()?)
}

fn row(benchmark: &Benchmark, case: &CaseSummary, baseline: Option<&CaseSummary>) -> Vec<String> {
    let names = [
        &*case.benchmark,
        &benchmark.info.problem,
        &case.instance,
        &case.engine,
    ];
    let mut cells = Vec::from(names.map(csv_cell));
    cells.extend([
        case.threads.to_string(),
        case.status.to_string(),
        shown(case.rank.map(|rank| rank.place)),
        shown(case.rank.map(|rank| rank.tied)),
        case.samples.to_string(),
        shown(case.answer),
        shown(case.answer_error),
        case.checked.to_string(),
        shown(case.timing),
    ]);
    cells.extend(with_bounds(case.seconds));
    cells.push(csv_cell(&benchmark.engine(benchmark.baseline).name));
    cells.extend(with_bounds(case.speed));
    cells.extend([
        shown(case.nodes),
        shown(case.nodes.map(|_| case.nodes_repeat())),
        middle(baseline.and_then(|baseline| benchmark.node_ratio(case, baseline))),
        middle(case.nodes_per_second()),
        number(case.setup_seconds),
        shown(case.peak_rss_bytes),
        shown(case.peak_heap_bytes),
        number(case.busy_cpus.map(|busy| busy / case.threads as f64)),
    ]);
    cells.extend(scaling_cells(case.scaling.as_deref()));
    cells.push(csv_cell(&case.error));
    cells
}

fn scaling_cells(scaling: Option<&Scaling>) -> impl Iterator<Item = String> {
    let speedup = with_bounds(scaling.and_then(|scaling| scaling.speedup));
    let over_best = with_bounds(scaling.and_then(|scaling| scaling.over_best_serial));
    speedup.into_iter().chain(over_best).chain([
        middle(scaling.and_then(Scaling::efficiency)),
        middle(scaling.and_then(Scaling::serial_fraction)),
        middle(scaling.and_then(|scaling| scaling.overhead)),
        number(scaling.and_then(|scaling| scaling.ceiling)),
        number(scaling.and_then(Scaling::of_ceiling)),
    ])
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// To nine significant digits, which is more than any clock gives and hides rounding errors.
fn number(value: Option<f64>) -> String {
    shown(value.map(|value| {
        let scale = 10f64.powi(8 - value.abs().max(1e-14).log10().floor().min(8.0) as i32);
        (value * scale).round() / scale + 0.0
    }))
}

fn middle(estimate: Option<Estimate>) -> String {
    number(estimate.map(|estimate| estimate.value))
}

fn with_bounds(estimate: Option<Estimate>) -> [String; 3] {
    let interval = estimate.and_then(|estimate| estimate.interval);
    [
        middle(estimate),
        number(interval.map(|bounds| bounds.low)),
        number(interval.map(|bounds| bounds.high)),
    ]
}

//! Every case of a benchmark, ranked within its instance.

use super::cells::{figure, rank_key, split};
use crate::record::{Status, Timing};
use crate::report::document::Align::{Left, Right};
use crate::report::document::{Table, at_most};
use crate::summary::{Benchmark, CaseSummary};
use crate::units::{Unit, grouped};
use crate::wording::{mishap, outcome};

pub(in crate::report) fn cases(benchmark: &Benchmark) -> Table {
    let columns = [
        ("Instance", Left),
        ("Rank", Left),
        ("Engine", Left),
        ("Threads", Right),
        ("Median", Right),
        ("95% interval", Left),
        ("Speed", Right),
        ("95% interval", Left),
        ("Process", Right),
        ("Nodes", Right),
        ("Nodes/s", Right),
        ("Memory", Right),
        ("Own memory", Right),
        ("Heap", Right),
        ("Notes", Left),
    ];
    let rows = benchmark.by_instance().flat_map(|cases| {
        let mut ranked: Vec<&CaseSummary> = cases.iter().collect();
        let seconds =
            |case: &CaseSummary| case.seconds.map_or(f64::INFINITY, |seconds| seconds.value);
        let place = |case: &CaseSummary| case.rank.map_or(u32::MAX, |rank| rank.place);
        ranked.sort_by(|a, b| (place(a).cmp(&place(b))).then(seconds(a).total_cmp(&seconds(b))));
        ranked.into_iter().map(|case| row(benchmark, case))
    });
    let mut caption = format!("{}: time", benchmark.info.name);
    if benchmark.has_baseline() {
        caption += &format!(", and speed against {}", benchmark.name(benchmark.baseline));
    }
    Table::new("cases", caption, columns, rows)
        .with_notes(rank_key(
            benchmark.cases.iter().filter_map(|case| case.rank),
        ))
        .with_notes(key(benchmark))
        .with_notes(failures(benchmark))
}

fn row(benchmark: &Benchmark, case: &CaseSummary) -> [String; 15] {
    let [time, time_bounds] = split(Unit::Seconds, case.seconds);
    let [speed, speed_bounds] = split(Unit::Ratio, case.speed);
    let about = if case.nodes_repeat() { "" } else { "~" };
    [
        case.instance.to_string(),
        case.rank.map_or("–".to_owned(), |rank| rank.to_string()),
        case.engine.to_string(),
        case.threads.to_string(),
        time,
        time_bounds,
        speed,
        speed_bounds,
        figure(
            Unit::Seconds,
            case.process_seconds
                .filter(|_| benchmark.reports_own_time(case)),
        ),
        case.nodes
            .map(|nodes| format!("{about}{}", grouped(nodes)))
            .unwrap_or_default(),
        figure(Unit::Count, case.nodes_per_second().map(|rate| rate.value)),
        figure(Unit::Bytes, case.peak_rss_bytes.map(|bytes| bytes as f64)),
        figure(Unit::Bytes, case.own_memory_bytes.map(|bytes| bytes as f64)),
        figure(Unit::Bytes, case.peak_heap_bytes.map(|bytes| bytes as f64)),
        notes(benchmark, case),
    ]
}

fn notes(benchmark: &Benchmark, case: &CaseSummary) -> String {
    if !case.is_ok() {
        return outcome(case.status).to_owned();
    }
    let process = (case.timing == Some(Timing::Process)).then(|| "whole process".to_owned());
    let inexact = (!benchmark.engine(case.entrant()).exact).then(|| match case.answer_error {
        Some(0) => "inexact, error 0".to_owned(),
        Some(error) => format!("inexact, error {error:+}"),
        None => "inexact, error unknown".to_owned(),
    });
    let wrong = case.disqualified.then(|| "wrong elsewhere".to_owned());
    let language = benchmark.is_rust_among_programs(case.entrant());
    wrong
        .into_iter()
        .chain(language.then(|| "Rust".to_owned()))
        .chain(process)
        .chain(inexact)
        .chain((case.is_sharp == Some(false)).then(|| "short of the precision".to_owned()))
        .collect::<Vec<_>>()
        .join("; ")
}

/// Explains the signs that the table uses.
fn key(benchmark: &Benchmark) -> Vec<String> {
    let any = |test: fn(&CaseSummary) -> bool| benchmark.cases.iter().any(test);
    let node = &benchmark.engine(benchmark.baseline).node;
    let mut others: Vec<&str> = benchmark
        .entrants()
        .map(|entrant| benchmark.engine(entrant))
        .filter(|engine| engine.node != *node)
        .map(|engine| engine.name.as_str())
        .collect();
    others.dedup();
    let other_nodes = format!(
        "Nodes of another kind than the baseline's: {}.",
        others.join(", ")
    );
    let notes = [
        (
            any(|case| !case.nodes_repeat()),
            "~ marks the median of a node count that varies.",
        ),
        (
            any(|case| case.timing == Some(Timing::Process)),
            "Whole process: the program gave no time of its own in some round or in all, so its start-up is included.",
        ),
        (
            (benchmark.cases.iter())
                .any(|it| benchmark.reports_own_time(it) && it.process_seconds.is_some()),
            "Process: how long a program that times itself ran in all, by the harness's clock.",
        ),
        (!others.is_empty(), &other_nodes),
    ];
    notes
        .into_iter()
        .filter(|&(applies, _)| applies)
        .map(|(_, note)| note.to_owned())
        .collect()
}

/// What went wrong, once for each entrant and kind of failure.
pub(in crate::report) fn failures(benchmark: &Benchmark) -> Vec<String> {
    at_most(20, mishaps(benchmark, |status| status != Status::Ok))
}

/// A sentence for each entrant and each way of ending that `is_told`.
pub(in crate::report) fn mishaps(
    benchmark: &Benchmark,
    is_told: fn(Status) -> bool,
) -> impl Iterator<Item = String> {
    benchmark.entrants().flat_map(move |entrant| {
        let mut failed: Vec<&CaseSummary> = benchmark
            .cases_of(entrant)
            .filter(|case| is_told(case.status))
            .collect();
        failed.sort_by_key(|case| case.status.as_str());
        let kinds = failed.chunk_by(|a, b| a.status == b.status).map(|cases| {
            let first = cases[0];
            let more = match cases.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            format!(
                "{}, instance {}{more}, {}",
                benchmark.name(entrant),
                first.instance,
                mishap(first.status, &first.error)
            )
        });
        kinds.collect::<Vec<_>>()
    })
}

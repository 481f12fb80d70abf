//! What the report of one run and its terminal output hold, and in which order.

use super::document::{Block, MOST_SECTIONS, Report, Section, at_most};
use super::failures::{failures, mishaps, missed};
use super::glance::Glance;
use super::{findings, parallel_findings, tables};
use crate::chart::{self, Palette};
use crate::gate::{self, Judgement};
use crate::record::Status;
use crate::summary::{Benchmark, Summary, Trace};

/// With more cases than this, the terminal shows only a benchmark's verdicts.
const MOST_TERMINAL_CASES: usize = 120;

/// The most reasons for skipped cases that the short output gives.
const MOST_SKIPPED: usize = 6;

const KEY: &str =
    "A longer bar is faster. Brackets hold 95% intervals. `--verbose` prints every case.";
const UNDECIDED_KEY: &str =
    "Undecided: the samples are too few or too scattered to tell which of these is faster.";

const METHOD: &str = "A time is the median of a case's samples, each from a fresh process. A speed is \
    the median, over the rounds, of the baseline's time divided by the engine's, so above 1× is \
    faster. Brackets and whiskers are 95% intervals. Over instances of one kind, speeds are geometric \
    means, and their intervals also cover how much the instances differ. Speed-up is against the \
    same engine on one thread. Idle, extra nodes and slower nodes are the shares of the workers' \
    time that gave no speed-up. Memory is the peak resident size, and own memory is the part of it that the engine added.";

fn shown(summary: &Summary) -> impl Iterator<Item = &Benchmark> {
    summary.benchmarks.iter().take(MOST_SECTIONS)
}

/// The summary's warnings, and one if benchmarks were left out.
fn warnings(summary: &Summary) -> Block {
    let mut warnings = super::warnings::warnings(summary);
    if summary.benchmarks.len() > MOST_SECTIONS {
        warnings.push(format!(
            "Only the first {MOST_SECTIONS} of {} benchmarks have tables and charts; summary.csv has them all.",
            summary.benchmarks.len()
        ));
    }
    Block::Warnings(warnings)
}

pub(super) fn report(summary: &Summary, traces: &[Trace], palette: &Palette) -> Report {
    let section = |benchmark: &Benchmark| {
        let tables = [
            tables::overall(benchmark),
            tables::sweeps(benchmark),
            tables::scaling(summary, benchmark),
            tables::weak(summary, benchmark),
            tables::simulated(benchmark),
            Some(tables::cases(benchmark)),
            tables::instructions(benchmark),
            tables::engines(benchmark),
        ];
        let mut charts = chart::of_benchmark(summary, benchmark, traces, palette);
        Section {
            name: benchmark.info.name.clone(),
            findings: findings::in_full(benchmark),
            caveat: findings::failures(benchmark),
            leading: chart::lead_with_answers(benchmark, &mut charts),
            charts,
            tables: tables.into_iter().flatten().collect(),
        }
    };
    let judged = gate::judge_targets(summary);
    let targets = tables::targets(&judged).map(|table| Section {
        name: "Targets".to_owned(),
        findings: Vec::from_iter(findings::targets(&judged)),
        tables: vec![table],
        ..Section::default()
    });
    Report {
        title: match summary.run.suite.name.as_str() {
            "" => "Benchmark report".to_owned(),
            suite => format!("Benchmark report: {suite}"),
        },
        opening: vec![
            Block::Failures(failures(&summary.benchmarks)),
            Block::Missed(missed(&judged)),
            Block::Overview(shown(summary).map(Glance::of).collect()),
            warnings(summary),
        ],
        sections: shown(summary).map(section).chain(targets).collect(),
        closing: method(summary),
    }
}

fn method(summary: &Summary) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading(2, "How it was measured".to_owned()),
        Block::Paragraph(METHOD.to_owned()),
    ];
    blocks.extend(tables::machine("Machine and build".to_owned(), &summary.run).map(Block::Table));
    if !summary.run.command.is_empty() {
        blocks.push(Block::Paragraph("To reproduce the run:".to_owned()));
        blocks.push(Block::Command(summary.run.command.clone()));
    }
    blocks
}

/// What `run` and `report` print. Failures come last, where a terminal leaves them in view.
pub(super) fn terminal(summary: &Summary, is_verbose: bool) -> Vec<Block> {
    let judged = gate::judge_targets(summary);
    let mut blocks = match is_verbose {
        true => in_tables(summary, &judged),
        false => at_a_glance(summary, &judged),
    };
    blocks.extend(
        shown(summary)
            .filter_map(tables::instructions)
            .map(Block::Table),
    );
    blocks.push(warnings(summary));
    blocks.push(Block::Missed(missed(&judged)));
    blocks.push(Block::Failures(failures(&summary.benchmarks)));
    blocks
}

/// A short block for each benchmark, and a line for whatever its bars cannot show.
fn at_a_glance(summary: &Summary, judged: &[Judgement]) -> Vec<Block> {
    // In weak scaling no two thread counts share an instance, so bars would have nothing to compare.
    let (mut glances, mut weak) = (Vec::new(), Vec::new());
    for benchmark in shown(summary) {
        match tables::weak(summary, benchmark) {
            Some(table) => weak.push(Block::Table(table)),
            None => glances.push(Glance::of(benchmark)),
        }
    }
    let sweeps = shown(summary).filter_map(tables::sweeps).map(Block::Table);
    let key = (!glances.is_empty()).then(|| KEY.to_owned());
    let mut bars = glances.iter().flat_map(|glance| &glance.bars);
    let undecided =
        (bars.any(|bar| bar.notes.contains("undecided"))).then(|| UNDECIDED_KEY.to_owned());
    let about = |benchmark: &Benchmark, line| format!("{}: {line}", benchmark.info.name);
    let simulated =
        shown(summary).filter_map(|it| Some(about(it, parallel_findings::simulated(it)?)));
    let skipped = shown(summary).flat_map(|benchmark| {
        mishaps(benchmark, |status| status == Status::Skipped)
            .map(move |line| about(benchmark, line))
    });
    let lines = key
        .into_iter()
        .chain(undecided)
        .chain(simulated)
        .chain(at_most(MOST_SKIPPED, skipped))
        .chain(findings::targets(judged));
    [
        vec![Block::Overview(glances)],
        weak,
        sweeps.collect(),
        vec![Block::List(lines.collect())],
    ]
    .concat()
}

/// The ranked tables, and a headline for each benchmark.
fn in_tables(summary: &Summary, judged: &[Judgement]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for benchmark in shown(summary) {
        let is_long = benchmark.cases.len() > MOST_TERMINAL_CASES;
        match tables::standings(benchmark).filter(|_| is_long) {
            Some(overall) => {
                let pointer = format!(
                    "summary.csv has each of the {} cases.",
                    benchmark.cases.len()
                );
                blocks.push(Block::Table(
                    overall
                        .with_notes([pointer])
                        .with_notes(tables::failures(benchmark)),
                ));
            }
            None => {
                let has_own = benchmark
                    .cases
                    .iter()
                    .any(|it| it.own_memory_bytes.is_some());
                let lesser_memory = if has_own { "Memory" } else { "Own memory" };
                blocks.push(Block::Table(tables::cases(benchmark).without(&[
                    "Nodes/s",
                    "Heap",
                    lesser_memory,
                ])));
                blocks.extend(tables::overall(benchmark).map(Block::Table));
            }
        }
        blocks.extend(tables::sweeps(benchmark).map(Block::Table));
        blocks.extend(tables::scaling(summary, benchmark).map(Block::Table));
        blocks.extend(tables::weak(summary, benchmark).map(Block::Table));
        blocks.extend(tables::simulated(benchmark).map(Block::Table));
    }
    blocks.extend(tables::targets(judged).map(Block::Table));
    blocks.push(Block::List(Vec::from_iter(
        shown(summary).map(|it| findings::headline(it).join(" ")),
    )));
    blocks
}

//! What the report of one run and its terminal output hold, and in which order.

use super::document::{Block, MOST_SECTIONS, Report, Section};
use super::{findings, tables};
use crate::chart::{self, Palette};
use crate::gate;
use crate::summary::{Benchmark, Summary, Trace};

/// With more cases than this, the terminal shows only a benchmark's verdicts.
const MOST_TERMINAL_CASES: usize = 120;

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
            tables::engines(benchmark),
        ];
        Section {
            name: benchmark.info.name.clone(),
            charts: chart::of_benchmark(summary, benchmark, traces, palette),
            tables: tables.into_iter().flatten().collect(),
        }
    };
    let judged = gate::judge_targets(summary);
    let targets = tables::targets(&judged).map(|table| Section {
        name: "Targets".to_owned(),
        charts: Vec::new(),
        tables: vec![table],
    });
    let findings = shown(summary)
        .map(findings::in_full)
        .chain(findings::targets(&judged));
    Report {
        title: match summary.run.suite.name.as_str() {
            "" => "Benchmark report".to_owned(),
            suite => format!("Benchmark report: {suite}"),
        },
        opening: vec![
            Block::Heading(2, "Findings".to_owned()),
            Block::List(findings.collect()),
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

/// The ranked tables, a headline for each benchmark, and the warnings.
pub(super) fn terminal(summary: &Summary) -> Vec<Block> {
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
    blocks.extend(tables::targets(&gate::judge_targets(summary)).map(Block::Table));
    blocks.push(Block::List(
        shown(summary).map(findings::headline).collect(),
    ));
    blocks.push(warnings(summary));
    blocks
}

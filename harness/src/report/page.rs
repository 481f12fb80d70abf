//! What the report of one run and its terminal output hold, and in which order.

use super::document::{Block, Illustration, Table};
use super::{findings, tables};
use crate::summary::{Benchmark, Summary};

/// The most benchmarks that get a section; `summary.csv` has them all.
pub(super) const MOST_BENCHMARKS: usize = 40;
/// With more cases than this, the terminal shows only a benchmark's verdicts.
const MOST_TERMINAL_CASES: usize = 120;

const METHOD: &str = "A time is the median of a case's samples, each from a fresh process. A speed is \
    the median, over the rounds, of the baseline's time divided by the engine's, so above 1× is \
    faster. Brackets and whiskers are 95% intervals. Over several instances, speeds are geometric \
    means, and their intervals also cover how much the instances differ. Speed-up is against the \
    same engine on one thread, overhead is the growth of its nodes, and memory is the peak \
    resident size.";

pub(super) fn shown(summary: &Summary) -> &[Benchmark] {
    &summary.benchmarks[..summary.benchmarks.len().min(MOST_BENCHMARKS)]
}

/// The summary's warnings, and one if benchmarks were left out.
pub(super) fn warnings(summary: &Summary) -> Vec<String> {
    let mut warnings = summary.warnings();
    if summary.benchmarks.len() > MOST_BENCHMARKS {
        warnings.push(format!(
            "Only the first {MOST_BENCHMARKS} of {} benchmarks have tables and charts; summary.csv has them all.",
            summary.benchmarks.len()
        ));
    }
    warnings
}

/// A benchmark's tables, the most condensed first.
pub(super) fn tables_of(summary: &Summary, benchmark: &Benchmark) -> Vec<Table> {
    let tables = [
        tables::overall(benchmark),
        tables::scaling(summary, benchmark),
        Some(tables::cases(benchmark)),
        tables::engines(benchmark),
    ];
    tables.into_iter().flatten().collect()
}

/// The charts and tables of one benchmark.
pub(super) struct Section {
    pub(super) charts: Vec<Illustration>,
    pub(super) tables: Vec<Table>,
}

/// `sections` are those of the [`shown`] benchmarks.
pub(super) fn report(summary: &Summary, title: Option<&str>, sections: Vec<Section>) -> Vec<Block> {
    let title = match (title, summary.run.suite.name.as_str()) {
        (Some(title), _) => title.to_owned(),
        (None, "") => "Benchmark report".to_owned(),
        (None, suite) => format!("Benchmark report: {suite}"),
    };
    let mut blocks = vec![
        Block::Heading(1, title),
        Block::Heading(2, "Findings".to_owned()),
        Block::List(shown(summary).iter().map(findings::in_full).collect()),
        Block::Warnings(warnings(summary)),
    ];
    for (benchmark, section) in shown(summary).iter().zip(sections) {
        blocks.push(Block::Heading(2, benchmark.info.name.clone()));
        blocks.extend(section.charts.into_iter().map(Block::Chart));
        blocks.extend(section.tables.into_iter().map(Block::Table));
    }
    blocks.push(Block::Heading(2, "How it was measured".to_owned()));
    blocks.push(Block::Paragraph(METHOD.to_owned()));
    blocks.extend(tables::machine(&summary.run).map(Block::Table));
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
        match tables::overall(benchmark) {
            Some(overall) if benchmark.cases.len() > MOST_TERMINAL_CASES => {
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
            overall => {
                blocks.push(Block::Table(
                    tables::cases(benchmark).without(&["Nodes/s", "Heap"]),
                ));
                blocks.extend(overall.map(Block::Table));
            }
        }
        blocks.extend(tables::scaling(summary, benchmark).map(Block::Table));
    }
    blocks.push(Block::List(
        shown(summary).iter().map(findings::headline).collect(),
    ));
    blocks.push(Block::Warnings(warnings(summary)));
    blocks
}

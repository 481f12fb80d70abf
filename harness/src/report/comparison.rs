//! What a report on several runs holds.

use anyhow::{Result, ensure};

use super::document::{Block, MOST_SECTIONS, Report, Section};
use super::{changes, tables};
use crate::chart::{self, Palette};
use crate::summary::{Run, Shared};
use crate::units::counted;

const METHOD: &str = "A time is the median of a case's samples. Samples from different runs are not \
    paired, so an interval on a speed spans the intervals of both times, and cannot see what changed \
    on the machine between the runs. For a tight verdict use `searchbench check --against`.";

pub(super) fn report(runs: &[Run], palette: &Palette) -> Result<Report> {
    let pair = <&[Run; 2]>::try_from(runs).ok().map(<[Run; 2]>::each_ref);
    let shared = pair
        .map(|[before, after]| after.summary.shared_with(&before.summary))
        .unwrap_or_default();
    let section = |name: &str| {
        let mut section = Section {
            name: name.to_owned(),
            leading: 2,
            ..Section::default()
        };
        if let Some((pair, shared)) =
            pair.zip(shared.iter().find(|shared| shared.after.info.name == name))
        {
            section.charts.push(chart::of_change(pair, shared, palette));
            section.tables.push(tables::changed_cases(shared));
            section.tables.extend(tables::changed_engines(shared));
        }
        section.charts.extend(chart::of_runs(runs, name, palette));
        Some(section).filter(|section| !section.charts.is_empty())
    };
    let sections: Vec<Section> = benchmark_names(runs)
        .filter_map(section)
        .take(MOST_SECTIONS)
        .collect();
    ensure!(
        !sections.is_empty(),
        "the runs have no benchmark and instance in common; compare runs of the same suite"
    );

    let mut findings: Vec<String> = shared
        .iter()
        .take(MOST_SECTIONS)
        .map(changes::finding)
        .collect();
    findings.extend(pair.and_then(|pair| unmatched(pair, &shared)));
    let labels: Vec<&str> = runs.iter().map(|run| run.label.as_str()).collect();
    Ok(Report {
        title: format!(
            "Comparison: {}",
            labels.join(if pair.is_some() { " → " } else { ", " })
        ),
        opening: vec![
            Block::Failures(changes::broken(&shared)),
            Block::List(findings),
            Block::Warnings(warnings(runs)),
        ],
        sections,
        closing: method(runs),
    })
}

/// The tables, and then the findings, the warnings and what broke.
pub(super) fn terminal(report: &Report) -> Vec<Block> {
    let tables = report
        .sections
        .iter()
        .flat_map(|section| &section.tables)
        .cloned()
        .map(Block::Table);
    let (failures, findings) = report.opening.split_at(1);
    let title = Block::Heading(1, report.title.clone());
    [title]
        .into_iter()
        .chain(tables)
        .chain(findings.iter().chain(failures).cloned())
        .collect()
}

/// Each name once.
fn benchmark_names(runs: &[Run]) -> impl Iterator<Item = &str> {
    let mut seen = std::collections::HashSet::new();
    let names = runs
        .iter()
        .flat_map(|run| &run.summary.benchmarks)
        .map(|benchmark| benchmark.info.name.as_str());
    names.filter(move |&name| seen.insert(name))
}

fn unmatched(runs: [&Run; 2], shared: &[Shared]) -> Option<String> {
    let matched: usize = shared.iter().map(|shared| shared.pairs.len()).sum();
    let alone = runs.into_iter().filter_map(|run| {
        let count = run.summary.cases().count() - matched;
        (count > 0).then(|| format!("{} only in {}", counted(count, "case"), run.label))
    });
    let alone = alone.collect::<Vec<_>>().join(" and ");
    (!alone.is_empty()).then(|| format!("Not compared: {alone}."))
}

fn warnings(runs: &[Run]) -> Vec<String> {
    let first = &runs[0];
    let differences = runs[1..].iter().flat_map(|run| first.differences(run));
    let own = runs.iter().flat_map(|run| {
        super::warnings::warnings(&run.summary)
            .into_iter()
            .map(|warning| format!("{}: {warning}", run.label))
    });
    differences.chain(own).collect()
}

fn method(runs: &[Run]) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading(2, "How it was measured".to_owned()),
        Block::Paragraph(METHOD.to_owned()),
    ];
    for Run { label, summary } in runs {
        blocks.extend(
            tables::machine(format!("{label}: machine and build"), &summary.run).map(Block::Table),
        );
        blocks.extend(
            (!summary.run.command.is_empty()).then(|| Block::Command(summary.run.command.clone())),
        );
    }
    blocks
}

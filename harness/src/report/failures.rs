//! What was wrong, failed or missed its target. It is shown before any figure, and apart from mere warnings.

use super::document::at_most;
use super::tables;
use crate::gate::{Judgement, Verdict};
use crate::record::Status;
use crate::summary::Benchmark;
use crate::wording::curly_quoted;

/// The most sentences on cases; the tables' notes have more.
const MOST_SENTENCES: usize = 12;
/// The most sentences on missed targets; their table has them all.
const MOST_TARGETS: usize = 6;

/// Wrong answers come first, so that no number of time-outs can crowd one out.
pub(super) fn failures(benchmarks: &[Benchmark]) -> Vec<String> {
    let kinds: [fn(Status) -> bool; 2] = [
        |status| status == Status::Wrong,
        |status| !matches!(status, Status::Ok | Status::Skipped | Status::Wrong),
    ];
    let sentences = kinds.into_iter().flat_map(|is_told| {
        benchmarks.iter().flat_map(move |benchmark| {
            let name = &benchmark.info.name;
            mishaps(benchmark, is_told).map(move |mishap| format!("{name}: {mishap}"))
        })
    });
    at_most(MOST_SENTENCES, sentences)
}

/// A sentence for each engine and each way of ending that `is_told`, measured or simulated.
pub(super) fn mishaps(
    benchmark: &Benchmark,
    is_told: fn(Status) -> bool,
) -> impl Iterator<Item = String> {
    tables::mishaps(benchmark, is_told).chain(tables::simulated_mishaps(benchmark, is_told))
}

/// A sentence for each target that is missed. That is no failure of the run: a suite may hold slow
/// engines to a target just to show which of them reach it.
pub(super) fn missed(judged: &[Judgement]) -> Vec<String> {
    let sentence = |cases: &[Judgement]| {
        let mut missed = cases.iter().filter(|it| it.verdict == Verdict::Fail);
        let first = missed.next()?;
        let example = format!("{}: {}", first.subject, curly_quoted(&first.figure));
        Some(match 1 + missed.count() {
            1 => format!("The target of {} is missed by {example}.", first.limit),
            count => format!(
                "The target of {} is missed by {count} of {} cases, such as {example}.",
                first.limit,
                cases.len()
            ),
        })
    };
    let targets = judged.chunk_by(|a, b| a.limit == b.limit);
    at_most(MOST_TARGETS, targets.filter_map(sentence))
}

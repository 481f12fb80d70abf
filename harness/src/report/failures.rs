//! What was wrong or failed in a run. It is shown before any figure, and apart from mere warnings.

use super::document::at_most;
use super::tables;
use crate::gate::{Judgement, Verdict};
use crate::record::Status;
use crate::summary::Benchmark;
use crate::units::counted;

/// The most sentences on cases; the tables' notes have more.
const MOST_SENTENCES: usize = 12;
/// The most missed targets that are named.
const MOST_TARGETS: usize = 3;

/// Wrong answers come first, so that no number of time-outs can crowd one out.
pub(super) fn failures(benchmarks: &[Benchmark], targets: &[Judgement]) -> Vec<String> {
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
    let mut failures = at_most(MOST_SENTENCES, sentences);
    failures.extend(missed(targets));
    failures
}

/// A sentence for each engine and each way of ending that `is_told`, measured or simulated.
pub(super) fn mishaps(
    benchmark: &Benchmark,
    is_told: fn(Status) -> bool,
) -> impl Iterator<Item = String> {
    tables::mishaps(benchmark, is_told).chain(tables::simulated_mishaps(benchmark, is_told))
}

fn missed(targets: &[Judgement]) -> Option<String> {
    let missed: Vec<&Judgement> = targets
        .iter()
        .filter(|it| it.verdict == Verdict::Fail)
        .collect();
    let named = (missed.iter().take(MOST_TARGETS))
        .map(|it| format!("{} has {}, for {}", it.subject, it.figure, it.limit));
    let named = named.collect::<Vec<_>>().join("; ");
    let more = if missed.len() > MOST_TARGETS {
        "; and others"
    } else {
        ""
    };
    (!missed.is_empty()).then(|| {
        format!(
            "Targets are missed in {}: {named}{more}.",
            counted(missed.len(), "check")
        )
    })
}

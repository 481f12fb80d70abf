//! The kinds of chart. Each returns `None` where the data do not suit it.

mod growth;
mod ladder;
mod magnitudes;
mod runs;
mod scaling;
mod subject;
mod versus;
mod workers;

use super::{Chart, Palette};
use crate::summary::{Benchmark, Summary, Trace};
pub(crate) use runs::{of_change, of_runs};
use subject::Subject;

/// All the charts of a benchmark: at most one of each kind, however many instances it has.
pub(crate) fn of_benchmark(
    summary: &Summary,
    benchmark: &Benchmark,
    traces: &[Trace],
    palette: &Palette,
) -> Vec<Chart> {
    let subject = &Subject::new(summary, benchmark, palette);
    let charts = [
        ladder::ladder(subject),
        growth::time(subject).or_else(|| magnitudes::time(subject)),
        growth::nodes(subject).or_else(|| magnitudes::nodes(subject)),
        magnitudes::node_rate(subject),
        magnitudes::memory(subject),
        versus::versus(subject),
        scaling::speedup(subject),
        scaling::efficiency(subject),
        scaling::overhead(subject),
        workers::timeline(subject, traces),
        workers::projection(subject, traces),
        ladder::spread(subject),
    ];
    charts.into_iter().flatten().collect()
}

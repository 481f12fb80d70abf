//! The best setting of each sweep.

use super::cells::estimate;
use crate::report::document::Align::{Left, Right};
use crate::report::document::{Table, at_most};
use crate::summary::{Benchmark, Sweep};
use crate::units::Unit;

/// The most settings that one cell names.
const MOST_NAMED: usize = 4;

/// `None` without a sweep of which anything finished.
pub(in crate::report) fn sweeps(benchmark: &Benchmark) -> Option<Table> {
    let columns = [
        ("Engine", Left),
        ("On", Left),
        ("Threads", Right),
        ("Best", Left),
        ("Time", Right),
        ("Over the slowest", Right),
        ("Not clearly slower", Left),
    ];
    let sweeps = benchmark.sweeps();
    let rows = sweeps.iter().flat_map(|sweep| {
        let threads = sweep.threads().into_iter();
        threads.filter_map(move |threads| row(benchmark, sweep, threads))
    });
    let caption = format!("{}: the best settings", benchmark.info.name);
    Some(Table::new("sweeps", caption, columns, rows)).filter(|table| !table.rows.is_empty())
}

fn row(benchmark: &Benchmark, sweep: &Sweep, threads: usize) -> Option<[String; 7]> {
    let ranking = sweep.ranking(threads);
    let (&(best, time), others) = ranking.split_first()?;
    let lead = |other: &[usize]| sweep.speed(best, other, threads);
    let is_behind = |other| lead(other).is_some_and(|it| it.interval.is_some() && it.low() > 1.0);
    let close = others.iter().filter(|(other, _)| !is_behind(other));
    let close = at_most(MOST_NAMED, close.map(|(other, _)| sweep.spell(other)));
    Some([
        sweep.name.to_owned(),
        benchmark.caption(&sweep.focus),
        threads.to_string(),
        sweep.spell(best),
        Unit::Seconds.show_estimate(time),
        estimate(
            Unit::Ratio,
            others.last().and_then(|(slowest, _)| lead(slowest)),
        ),
        close.join("; "),
    ])
}

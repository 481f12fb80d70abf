//! What each parallel engine made of work that grows with its threads.

use super::cells::{estimate, figure};
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::summary::{Benchmark, Summary};
use crate::units::Unit;

/// `None` unless the benchmark ties its instances to thread counts.
pub(in crate::report) fn weak(summary: &Summary, benchmark: &Benchmark) -> Option<Table> {
    let columns = [
        ("Engine", Left),
        ("Threads", Right),
        ("Instance", Left),
        ("Time", Right),
        ("Work", Right),
        ("Efficiency", Right),
        ("Notes", Left),
    ];
    let parallel = benchmark
        .entrants()
        .filter(|&it| benchmark.engine(it).parallel);
    let rows = parallel.filter_map(|entrant| {
        let step = benchmark
            .weak_step(entrant)
            .filter(|it| it.case.competes())?;
        let crowded = summary.oversubscribes(entrant.threads);
        Some([
            step.case.engine.to_string(),
            entrant.threads.to_string(),
            step.case.instance.to_string(),
            figure(Unit::Seconds, step.case.seconds.map(|time| time.value)),
            figure(Unit::Ratio, step.work),
            estimate(Unit::Share, step.efficiency),
            if crowded {
                "more threads than CPUs"
            } else {
                ""
            }
            .to_owned(),
        ])
    });
    let caption = format!("{}: weak scaling", benchmark.info.name);
    let key = "Work is nodes, and efficiency each thread's nodes a second, both against the fewest threads.";
    let table = || Table::new("weak", caption, columns, rows).with_notes([key.to_owned()]);
    benchmark
        .is_weak()
        .then(table)
        .filter(|table| !table.rows.is_empty())
}

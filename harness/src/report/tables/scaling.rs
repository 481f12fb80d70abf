//! What each parallel engine gained from its threads.

use super::cells::{estimate, figure, losses};
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::summary::{Benchmark, Summary};
use crate::units::{Unit, counted};

/// `None` if nothing finished on several threads.
pub(in crate::report) fn scaling(summary: &Summary, benchmark: &Benchmark) -> Option<Table> {
    let focus = benchmark.parallel_focus();
    let columns = [
        ("Engine", Left),
        ("Threads", Right),
        ("Speed-up", Right),
        ("Over best serial", Right),
        ("Efficiency", Right),
        ("Of ceiling", Right),
        ("Idle", Right),
        ("Extra nodes", Right),
        ("Slower nodes", Right),
        ("Notes", Left),
    ];
    let rows = benchmark
        .parallel_entrants()
        .filter(|&entrant| !benchmark.was_wrong(entrant));
    let rows = rows.filter_map(|entrant| {
        let scaling = benchmark.scaling(&focus.instances, entrant)?;
        let mut notes = benchmark.caveats(entrant);
        notes.extend(
            summary
                .oversubscribes(entrant.threads)
                .then_some("more threads than CPUs"),
        );
        let [idle, extra, slower] = losses(scaling.losses());
        let over_best = scaling
            .over_best_serial
            .filter(|&it| Some(it) != scaling.speedup);
        Some([
            benchmark.engine(entrant).name.clone(),
            entrant.threads.to_string(),
            estimate(Unit::Ratio, scaling.speedup),
            estimate(Unit::Ratio, over_best),
            figure(Unit::Share, scaling.efficiency().map(|share| share.value)),
            estimate(Unit::Share, scaling.of_ceiling()),
            idle,
            extra,
            slower,
            notes.join("; "),
        ])
    });
    let caption = format!(
        "{}: scaling ({})",
        benchmark.info.name,
        benchmark.caption(&focus)
    );
    let table = Table::new("scaling", caption, columns, rows).with_notes(ceiling(benchmark));
    Some(table).filter(|table| !table.rows.is_empty() && !benchmark.is_weak())
}

fn ceiling(benchmark: &Benchmark) -> Option<String> {
    let gains = benchmark.ceilings.iter().map(|(&threads, &gain)| {
        format!(
            "{} for {}",
            Unit::Ratio.show_estimate(gain),
            counted(threads, "thread")
        )
    });
    let gains = gains.collect::<Vec<_>>().join(", ");
    (!gains.is_empty())
        .then(|| format!("The machine's ceiling, which independent processes reach: {gains}."))
}

//! What each parallel engine gained from simulated workers.

use std::collections::BTreeMap;

use super::cells::losses;
use crate::record::Status;
use crate::report::document::Align::{Left, Right};
use crate::report::document::{Table, at_most};
use crate::summary::Benchmark;
use crate::units::{Unit, counted, grouped};
use crate::wording::{SIMULATION_LEAVES_OUT, curly_quoted, mishap};

/// The most failures that the notes name.
const MOST_FAILURES: usize = 12;

/// `None` if no parallel engine was asked to run on simulated workers.
pub(in crate::report) fn simulated(benchmark: &Benchmark) -> Option<Table> {
    let entrants = benchmark.simulated_entrants();
    entrants.first()?;
    let focus = benchmark
        .simulated_focus()
        .unwrap_or_else(|| benchmark.focus());
    let columns = [
        ("Engine", Left),
        ("Workers", Right),
        ("Speed-up", Right),
        ("Span", Right),
        ("Nodes", Right),
        ("Idle", Right),
        ("Extra nodes", Right),
        ("Slower nodes", Right),
        ("Steals", Right),
        ("Notes", Left),
    ];
    let rows = entrants
        .chunk_by(|a, b| a.engine == b.engine)
        .flat_map(|entrants| {
            let name = &benchmark.engine(entrants[0]).name;
            let rows = entrants.iter().filter_map(|&entrant| {
                let scaling = benchmark.simulated(&focus.instances, entrant)?;
                let [idle, extra, slower] =
                    losses(Some(scaling.losses).filter(|_| entrant.threads > 1));
                Some([
                    name.clone(),
                    entrant.threads.to_string(),
                    Unit::Ratio.show(scaling.speedup),
                    grouped(scaling.span),
                    grouped(scaling.nodes),
                    idle,
                    extra,
                    slower,
                    scaling.steals.map(grouped).unwrap_or_default(),
                    String::new(),
                ])
            });
            let mut rows: Vec<[String; 10]> = rows.collect();
            if rows.is_empty() {
                rows.push(Default::default());
                (rows[0][0], rows[0][9]) = (name.clone(), "no figures".to_owned());
            }
            rows
        });
    let caption = format!(
        "{}: simulated, not measured ({})",
        benchmark.info.name,
        benchmark.total(&focus)
    );
    let key = format!("The span is the time, in nodes. {SIMULATION_LEAVES_OUT}");
    let table = Table::new("simulated", caption, columns, rows);
    let failures = at_most(
        MOST_FAILURES,
        mishaps(benchmark, |status| status != Status::Ok),
    );
    Some(table.with_notes(failures).with_notes([key]))
}

/// A sentence for each engine and each way in which its simulations ended that `is_told`.
pub(in crate::report) fn mishaps(
    benchmark: &Benchmark,
    is_told: fn(Status) -> bool,
) -> impl Iterator<Item = String> {
    let mut first = BTreeMap::new();
    for row in benchmark
        .simulations
        .values()
        .filter(|row| is_told(row.status))
    {
        first
            .entry((&row.engine, row.status.as_str()))
            .or_insert(row);
    }
    first.into_values().map(|row| match row.status {
        Status::Skipped => format!("{}: {}.", row.engine, curly_quoted(&row.error)),
        _ => format!(
            "{} on {}, instance {}, {}",
            row.engine,
            counted(row.workers, "simulated worker"),
            row.instance,
            mishap(row.status, &row.error)
        ),
    })
}

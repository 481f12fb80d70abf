//! One row for each engine, over the instances that stand for a benchmark.

use super::cells::{estimate, rank_key, split};
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::summary::{Benchmark, Entrant, Standing};
use crate::units::Unit;

/// The standings, where they say more than one instance's rows among the cases do.
pub(in crate::report) fn overall(benchmark: &Benchmark) -> Option<Table> {
    standings(benchmark).filter(|_| benchmark.focus().instances.len() > 1)
}

/// `None` if there is nothing to sum up.
pub(in crate::report) fn standings(benchmark: &Benchmark) -> Option<Table> {
    let focus = benchmark.focus();
    let standings = benchmark.standings(&focus);
    if standings.len() < 2 || !benchmark.has_baseline() {
        return None;
    }
    let columns = [
        ("Rank", Left),
        ("Engine", Left),
        ("Threads", Right),
        ("Speed", Right),
        ("95% interval", Left),
        ("Nodes", Right),
        ("Better", Right),
        ("Worse", Right),
        ("Notes", Left),
    ];
    let rows = standings.iter().map(
        |&Standing {
             entrant,
             result,
             rank,
         }| {
            let [speed, bounds] = split(Unit::Ratio, result.map(|result| result.speed));
            [
                rank.map_or("–".to_owned(), |rank| rank.to_string()),
                benchmark.engine(entrant).name.clone(),
                entrant.threads.to_string(),
                speed,
                bounds,
                estimate(Unit::Ratio, result.and_then(|result| result.nodes)),
                result
                    .map(|result| result.better.to_string())
                    .unwrap_or_default(),
                result
                    .map(|result| result.worse.to_string())
                    .unwrap_or_default(),
                notes(benchmark, entrant, &focus.instances),
            ]
        },
    );
    let caption = format!(
        "{}: {}, against {}",
        benchmark.info.name,
        benchmark.caption(&focus),
        benchmark.name(focus.reference)
    );
    let table = Table::new("overall", caption, columns, rows);
    let key = rank_key(standings.iter().filter_map(|standing| standing.rank));
    Some(table.with_notes(benchmark.stand_in(&focus)).with_notes(key))
}

fn notes(benchmark: &Benchmark, entrant: Entrant, instances: &[usize]) -> String {
    let mut notes: Vec<String> = benchmark
        .shortfall(entrant, instances)
        .into_iter()
        .collect();
    notes.extend(benchmark.caveats(entrant).into_iter().map(str::to_owned));
    let errors = benchmark
        .cases_of(entrant)
        .filter_map(|case| case.answer_error);
    let errors: Vec<u128> = errors.map(i128::unsigned_abs).collect();
    if let Some(worst) = errors.iter().max() {
        let missed = errors.iter().filter(|&&error| error > 0).count();
        let mean = errors.iter().map(|&error| error as f64).sum::<f64>() / errors.len() as f64;
        notes.push(format!(
            "off on {missed} of {}, mean error {}, worst {worst}",
            errors.len(),
            Unit::Plain.show(mean)
        ));
    }
    notes.join("; ")
}

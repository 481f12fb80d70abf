//! One verdict for each engine, over all of a benchmark's instances.

use super::cells::{estimate, split};
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::summary::{Benchmark, Entrant, Standing};
use crate::units::Unit;

/// `None` if there is nothing to sum up.
pub(in crate::report) fn overall(benchmark: &Benchmark) -> Option<Table> {
    let instances = benchmark.finished_by(benchmark.baseline);
    if instances.len() < 2 || benchmark.standings.len() < 2 {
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
    let rows = benchmark.standings.iter().map(
        |&Standing {
             entrant,
             verdict,
             rank,
         }| {
            let [speed, bounds] = split(Unit::Ratio, verdict.map(|verdict| verdict.speed));
            [
                rank.map_or("–".to_owned(), |rank| rank.to_string()),
                benchmark.engine(entrant).name.clone(),
                entrant.threads.to_string(),
                speed,
                bounds,
                estimate(Unit::Ratio, verdict.and_then(|verdict| verdict.nodes)),
                verdict
                    .map(|verdict| verdict.better.to_string())
                    .unwrap_or_default(),
                verdict
                    .map(|verdict| verdict.worse.to_string())
                    .unwrap_or_default(),
                notes(benchmark, entrant, &instances),
            ]
        },
    );
    let caption = format!(
        "{}: geometric mean of {} instances, against {}",
        benchmark.info.name,
        instances.len(),
        benchmark.name(benchmark.baseline)
    );
    Some(Table::new("overall", caption, columns, rows))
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

//! The engines, the machine and the targets.

use crate::gate::{Judgement, Verdict};
use crate::record::RunInfo;
use crate::report::document::Align::Left;
use crate::report::document::Table;
use crate::report::facts::{build_facts, machine_facts};
use crate::summary::Benchmark;
use crate::units::listed;
use crate::wording::curly_quoted;

/// `None` if the run does not describe its engines.
pub(in crate::report) fn engines(benchmark: &Benchmark) -> Option<Table> {
    let columns = [
        ("Engine", Left),
        ("Idea", Left),
        ("Builds on", Left),
        ("Counts as nodes", Left),
    ];
    let mut engines: Vec<usize> = benchmark.entrants().map(|entrant| entrant.engine).collect();
    engines.dedup();
    let rows = engines.into_iter().map(|engine| {
        let engine = &benchmark.info.engines[engine];
        let command = engine.command.as_ref().map(|command| command.join(" "));
        let idea = Some(curly_quoted(&engine.idea))
            .filter(|idea| !idea.is_empty())
            .or(command);
        [
            engine.name.clone(),
            idea.unwrap_or_default(),
            engine.builds_on.clone().unwrap_or_default(),
            curly_quoted(&engine.node),
        ]
    });
    let table = Table::new(
        "engines",
        format!("{}: engines", benchmark.info.name),
        columns,
        rows,
    );
    Some(table).filter(|table| table.columns.len() > 1)
}

/// `None` if nothing is known.
pub(in crate::report) fn machine(caption: String, run: &RunInfo) -> Option<Table> {
    let when = [
        ("Started", run.started.clone()),
        ("Pinned to CPUs", listed(&run.machine.pinned_cpus)),
        ("Seed", run.seed.to_string()),
    ];
    let facts = machine_facts(run)
        .into_iter()
        .chain(build_facts(run))
        .chain(when);
    let rows = facts
        .filter(|(_, fact)| !fact.is_empty())
        .map(|(name, fact)| [name.to_owned(), fact]);
    let table = Table::new("machine", caption, [("Item", Left), ("Value", Left)], rows);
    Some(table).filter(|table| table.rows.len() > 1)
}

/// Which cases meet the suite's targets; `None` if it has none.
pub(in crate::report) fn targets(judged: &[Judgement]) -> Option<Table> {
    let columns = [
        ("Case", Left),
        ("Measured", Left),
        ("Target", Left),
        ("Met", Left),
    ];
    let rows = judged.iter().map(|judgement| {
        let met = match judgement.verdict {
            Verdict::Pass => "yes",
            Verdict::Skipped => "skipped",
            _ => "NO",
        };
        [
            judgement.subject.as_str(),
            &curly_quoted(&judgement.figure),
            &judgement.limit,
            met,
        ]
        .map(str::to_owned)
    });
    (!judged.is_empty()).then(|| {
        Table::new(
            "met",
            "Targets: which cases meet them".to_owned(),
            columns,
            rows,
        )
    })
}

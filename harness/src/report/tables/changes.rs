//! Before and after.

use super::cells::{estimate, split};
use crate::record::Timing;
use crate::report::document::Align::{Left, Right};
use crate::report::document::Table;
use crate::stats::Relation;
use crate::summary::{CaseSummary, HeadToHead, Pair, Shared};
use crate::units::Unit;
use crate::wording::outcome;

/// A row for each case that both runs have.
pub(in crate::report) fn changed_cases(shared: &Shared) -> Table {
    let columns = [
        ("Instance", Left),
        ("Engine", Left),
        ("Threads", Right),
        ("Before", Right),
        ("After", Right),
        ("Speed", Right),
        ("95% interval", Left),
        ("Nodes", Right),
        ("Change", Left),
    ];
    let time = |case: &CaseSummary| {
        case.seconds
            .map_or(outcome(case.status).to_owned(), |seconds| {
                Unit::Seconds.show(seconds.value)
            })
    };
    let rows = shared.pairs.iter().map(|pair| {
        let [speed, bounds] = split(Unit::Ratio, pair.speed());
        [
            pair.after.instance.to_string(),
            pair.after.engine.to_string(),
            pair.after.threads.to_string(),
            time(pair.before),
            time(pair.after),
            speed,
            bounds,
            nodes(pair),
            remarks(pair),
        ]
    });
    Table::new(
        "changes",
        format!("{}: before and after", shared.after.info.name),
        columns,
        rows,
    )
}

fn nodes(pair: &Pair) -> String {
    match pair.nodes() {
        Some(_) if pair.before.nodes == pair.after.nodes => "same".to_owned(),
        ratio => ratio
            .map(|ratio| Unit::Ratio.show(ratio.value))
            .unwrap_or_default(),
    }
}

fn remarks(pair: &Pair) -> String {
    let cases = [pair.before, pair.after];
    let both_finished = cases.iter().all(|case| case.is_ok());
    let remarks = [
        pair.relation().map(change),
        (both_finished && pair.speed().is_none()).then_some("wrong elsewhere"),
        (pair.before.is_ok() && !pair.after.is_ok()).then_some("now fails"),
        (!pair.before.is_ok() && pair.after.is_ok()).then_some("now finishes"),
        (both_finished && pair.before.answer != pair.after.answer).then_some("another answer"),
        cases
            .iter()
            .any(|case| case.timing == Some(Timing::Process))
            .then_some("whole process"),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn change(relation: Relation) -> &'static str {
    match relation {
        Relation::Faster => "faster",
        Relation::Slower => "slower",
        Relation::Tied => "tied",
        Relation::Undecided => "undecided",
    }
}

/// A row for each engine over its instances; `None` if no engine has several.
pub(in crate::report) fn changed_engines(shared: &Shared) -> Option<Table> {
    let entrants = shared.by_entrant();
    if entrants.len() == shared.pairs.len() {
        return None;
    }
    let columns = [
        ("Engine", Left),
        ("Threads", Right),
        ("Instances", Right),
        ("Speed", Right),
        ("95% interval", Left),
        ("Nodes", Right),
        ("Better", Right),
        ("Worse", Right),
        ("Change", Left),
    ];
    let rows = entrants.iter().filter_map(|(entrant, pairs)| {
        let verdict = HeadToHead::of_pairs(pairs)?;
        let [speed, bounds] = split(Unit::Ratio, Some(verdict.speed));
        Some([
            shared.after.engine(*entrant).name.clone(),
            entrant.threads.to_string(),
            verdict.instances.to_string(),
            speed,
            bounds,
            estimate(Unit::Ratio, verdict.nodes),
            verdict.better.to_string(),
            verdict.worse.to_string(),
            change(verdict.relation()).to_owned(),
        ])
    });
    let caption = format!(
        "{}: geometric means, after against before",
        shared.after.info.name
    );
    Some(Table::new("overall", caption, columns, rows)).filter(|table| !table.rows.is_empty())
}

//! The tables that rank a benchmark's cases, its engines and the settings of its sweeps.

use searchbench_results::record::{Status, Timing};
use searchbench_results::stats::{self, TIE_MARGIN};
use searchbench_results::summary::{
    Benchmark, CaseSummary, Entrant, Metric, Rank, Sharing, Standing, Sweep,
};
use searchbench_results::units::{Unit, grouped};
use searchbench_results::wording::{at_most, failures, joined, outcome, terms};

use super::{NODES, OVERALL, SPEED, TIME};
use crate::report::table::{Column, ENGINE, INSTANCE, NOTES, Row, THREADS, Table};

/// The most failures that the notes name.
const MOST_FAILURES: usize = 20;
/// The most settings that one cell names.
const MOST_SETTINGS: usize = 4;

const RANK: Column = Column::text("rank", "Rank");
const MEDIAN: Column = Column::figure("median", "Median", Unit::Seconds).meaning(terms::TIME);
const PROCESS: Column = Column::figure("process", "Process", Unit::Seconds);
const RATE: Column = Column::figure("nodes-s", "Nodes/s", Unit::Count);
const INSTRUCTIONS: Column = Column::figure("instructions", "Instructions", Unit::Count);
const PER_NODE: Column = Column::figure("per-node", "Per node", Unit::Count);
const OVER_SLOWEST: Column = Column::figure("over-the-slowest", "Over the slowest", Unit::Ratio);
const CLOSE: Column = Column::text("not-clearly-slower", "Not clearly slower");

/// Every case, ranked within its instance.
pub(in crate::report) fn cases(benchmark: &Benchmark) -> Table {
    let rows = benchmark.by_instance().flat_map(|cases| {
        let mut ranked: Vec<&CaseSummary> = cases.iter().collect();
        let seconds = |case: &CaseSummary| case.seconds.map_or(f64::INFINITY, |it| it.value);
        let place = |case: &CaseSummary| case.rank.map_or(u32::MAX, |rank| rank.place);
        ranked.sort_by(|a, b| (place(a).cmp(&place(b))).then(seconds(a).total_cmp(&seconds(b))));
        ranked.into_iter().map(|case| case_row(benchmark, case))
    });
    let mut caption = format!("{}: time", benchmark.info.name);
    if benchmark.has_baseline() {
        caption += &format!(", and speed against {}", benchmark.name(benchmark.baseline));
    }
    let cases = || benchmark.cases.iter();
    let varies = (cases().any(|it| !it.nodes_repeat()))
        .then_some("~ marks the median of a node count that varies.");
    let process =
        "Process: how long a program that times itself ran in all, by the harness's clock.";
    let whole = cases().any(|it| it.timing == Some(Timing::Process)).then_some(
        "Whole process: the program gave no time of its own in some round or in all, so its start-up is included.",
    );
    Table::new("cases", caption, rows)
        .for_paper(&["instance", "engine", "threads", "median", "speed"])
        .explain(RANK, rank_key(cases().filter_map(|case| case.rank)))
        .explain(PROCESS, [process])
        .explain(NODES, varies)
        .explain(NODES, other_nodes(benchmark))
        .with_notes(whole)
        .with_notes(failure_notes(benchmark))
}

fn case_row(benchmark: &Benchmark, case: &CaseSummary) -> Row {
    let about = if case.nodes_repeat() { "" } else { "~" };
    let nodes = case.nodes.map(|it| format!("{about}{}", grouped(it)));
    let process = case
        .figure(Metric::Process)
        .filter(|_| benchmark.reports_own_time(case));
    let is_inexact = !benchmark.engine(case.entrant()).exact;
    let row = Row::default()
        .put(INSTANCE, &case.instance)
        .put(RANK, rank_text(case.rank))
        .put(ENGINE, &case.engine)
        .put(THREADS, case.threads)
        .split(MEDIAN, "median-interval", case.seconds)
        .split(SPEED, "speed-interval", case.speed)
        .value(PROCESS, process)
        .put_some(NODES, nodes)
        .value(RATE, case.nodes_per_second().map(|it| it.value));
    let column = |row: Row, &metric: &Metric| match metric.column() {
        Some([key, title]) => row.value(
            Column::figure(key, title, metric.unit()),
            case.figure(metric),
        ),
        None => row,
    };
    Metric::ALL
        .iter()
        .fold(row, column)
        .naming(case.figure(Metric::OwnMemory).map(|_| terms::OWN_MEMORY))
        .put(NOTES, case_notes(benchmark, case))
        .naming(is_inexact.then_some(terms::INEXACT))
}

fn case_notes(benchmark: &Benchmark, case: &CaseSummary) -> String {
    if !case.is_ok() {
        let best = case.best.map(|best| format!("best {best}"));
        return joined([Some(outcome(case.status).to_owned()), best], ", ");
    }
    let inexact = (!benchmark.engine(case.entrant()).exact).then(|| match case.answer_error {
        Some(error) if error.to_f64() == 0.0 => "inexact, error 0".to_owned(),
        Some(error) => format!("inexact, error {error:+}"),
        None => "inexact, error unknown".to_owned(),
    });
    let baseline = benchmark.case_beside(case, benchmark.baseline);
    let notes = [
        case.disqualified.then_some("wrong elsewhere"),
        (benchmark.is_rust_among_programs(case.entrant())).then_some("Rust"),
        (case.timing == Some(Timing::Process)).then_some("whole process"),
        inexact.as_deref(),
        (baseline.is_some_and(|it| !case.ran_beside(it))).then_some("unpaired"),
        (case.meets_precision == Some(false)).then_some("short of the precision"),
    ];
    joined(notes, "; ")
}

fn other_nodes(benchmark: &Benchmark) -> Option<String> {
    let node = &benchmark.engine(benchmark.baseline).node;
    let engines = benchmark.entrants().map(|it| benchmark.engine(it));
    let mut others = Vec::from_iter(engines.filter(|it| it.node != *node).map(|it| &*it.name));
    others.dedup();
    let names = others.join(", ");
    (!others.is_empty()).then(|| format!("Nodes of another kind than the baseline's: {names}."))
}

/// What went wrong, once for each entrant and kind of failure.
pub(in crate::report) fn failure_notes(benchmark: &Benchmark) -> Vec<String> {
    at_most(
        MOST_FAILURES,
        failures::measured(benchmark, |it| !matches!(it, Status::Ok | Status::Unsolved)),
    )
}

fn rank_text(rank: Option<Rank>) -> String {
    rank.map_or("–".to_owned(), |rank| rank.to_string())
}

/// Explains the marks that these ranks have.
fn rank_key(ranks: impl Iterator<Item = Rank> + Clone) -> impl Iterator<Item = String> {
    let has = |sharing| ranks.clone().any(|rank| rank.sharing == sharing);
    let margin = Unit::Share.show(TIE_MARGIN);
    let tied =
        format!("= marks a tie: the speeds are within {margin}, and neither is clearly ahead.");
    let undecided = "? marks a rank that is undecided: the figures are too few or too scattered.";
    let undecided = has(Sharing::Undecided).then(|| undecided.to_owned());
    has(Sharing::Tied)
        .then_some(tied)
        .into_iter()
        .chain(undecided)
}

/// The standings, if they cover several instances. Those on one are in the table of cases.
pub(in crate::report) fn overall(benchmark: &Benchmark) -> Option<Table> {
    standings(benchmark).filter(|_| benchmark.focus().instances.len() > 1)
}

/// A row for each entrant, over the instances that stand for the benchmark.
pub(in crate::report) fn standings(benchmark: &Benchmark) -> Option<Table> {
    let focus = benchmark.focus();
    let standings = benchmark.standings(&focus);
    let row = |standing: &Standing| {
        let entrant = standing.entrant;
        let notes = [
            benchmark.shortfall(entrant, &focus.instances),
            Some(benchmark.caveats(entrant, "; ")),
            answer_errors(benchmark, entrant),
        ];
        Row::default()
            .put(RANK, rank_text(standing.rank))
            .put(ENGINE, &benchmark.engine(entrant).name)
            .put(THREADS, entrant.threads)
            .head_to_head(standing.result)
            .put(NOTES, joined(notes, "; "))
            .naming(benchmark.terms(&focus, [entrant]))
    };
    let (scope, reference) = (benchmark.caption(&focus), benchmark.name(focus.reference));
    let caption = format!("{}: {scope}, against {reference}", benchmark.info.name);
    let table = Table::new("overall", caption, standings.iter().map(row))
        .for_paper(OVERALL)
        .explain(RANK, rank_key(standings.iter().filter_map(|it| it.rank)))
        .with_notes(benchmark.stand_in(&focus));
    (standings.len() > 1 && benchmark.has_baseline()).then_some(table)
}

/// How far off an inexact engine's answers were.
fn answer_errors(benchmark: &Benchmark, entrant: Entrant) -> Option<String> {
    let errors = benchmark.cases_of(entrant).filter_map(|it| it.answer_error);
    let errors = stats::sorted(errors.map(|it| it.to_f64().abs()));
    let (worst, count) = (Unit::Plain.show(*errors.last()?), errors.len());
    let missed = errors.iter().filter(|&&error| error > 0.0).count();
    let mean = Unit::Plain.show(errors.iter().sum::<f64>() / count as f64);
    Some(format!(
        "off on {missed} of {count}, mean error {mean}, worst {worst}"
    ))
}

/// `None` unless they were counted.
pub(in crate::report) fn instructions(benchmark: &Benchmark) -> Option<Table> {
    let rows = benchmark.cases.iter().filter_map(|case| {
        let (count, is_whole) = (
            case.figure(Metric::Instructions)?,
            case.counting == Some(Timing::Process),
        );
        let row = Row::default()
            .put(INSTANCE, &case.instance)
            .put(ENGINE, &case.engine)
            .put(INSTRUCTIONS, grouped(count))
            .value(PER_NODE, case.node_estimate().map(|it| count / it.value))
            .put_some(NOTES, is_whole.then_some("whole process"));
        Some(row.naming(is_whole.then_some(terms::WHOLE_PROCESS)))
    });
    let caption = format!("{}: instructions", benchmark.info.name);
    Table::new("instructions", caption, rows).unless_empty()
}

/// The best setting of each sweep of which anything finished.
pub(in crate::report) fn sweeps(benchmark: &Benchmark) -> Option<Table> {
    let sweeps = benchmark.sweeps();
    let rows = sweeps.iter().flat_map(|sweep| {
        (sweep.threads().into_iter()).filter_map(move |it| sweep_row(benchmark, sweep, it))
    });
    let caption = format!("{}: the best settings", benchmark.info.name);
    let table = Table::new("sweeps", caption, rows).unless_empty()?;
    Some(table.for_paper(&["engine", "on", "threads", "best", "time"]))
}

fn sweep_row(benchmark: &Benchmark, sweep: &Sweep, threads: usize) -> Option<Row> {
    let ranking = sweep.ranking(threads);
    let (&(best, time), others) = ranking.split_first()?;
    let lead = |other: &[usize]| sweep.speed(best, other, threads);
    let is_behind = |other| lead(other).is_some_and(|it| it.interval.is_some() && it.low() > 1.0);
    let close = others.iter().filter(|(other, _)| !is_behind(other));
    let close = at_most(MOST_SETTINGS, close.map(|(other, _)| sweep.spell(other)));
    let row = Row::default()
        .put(ENGINE, sweep.name)
        .put(Column::text("on", "On"), benchmark.caption(&sweep.focus))
        .put(THREADS, threads)
        .put(Column::text("best", "Best"), sweep.spell(best))
        .estimate(TIME, Some(time))
        .estimate(OVER_SLOWEST, others.last().and_then(|it| lead(it.0)))
        .put(CLOSE, close.join("; "));
    Some(row.naming(benchmark.terms(&sweep.focus, [])))
}

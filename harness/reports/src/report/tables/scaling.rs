//! What each parallel engine gained from threads or simulated workers.

use searchbench_results::record::Status;
use searchbench_results::summary::{Benchmark, Entrant, Losses, SimulatedScaling, Summary};
use searchbench_results::units::Unit::{Count, Ratio, Share};
use searchbench_results::units::{counted, grouped};
use searchbench_results::wording::{
    OVERSUBSCRIBED, about_simulation, at_most, failures, joined, terms,
};

use super::{NODES, TIME};
use crate::report::table::{Column, ENGINE, INSTANCE, NOTES, Row, THREADS, Table, WORKERS};

/// The most failed simulations that the notes name.
const MOST_FAILURES: usize = 12;

const SPEEDUP: Column = Column::figure("speed-up", "Speed-up", Ratio).meaning(terms::SPEEDUP);
const OVER_BEST: Column =
    Column::figure("over-best-serial", "Over best serial", Ratio).meaning(terms::BEST_SERIAL);
const EFFICIENCY: Column =
    Column::figure("efficiency", "Efficiency", Share).meaning(terms::EFFICIENCY);
const OF_CEILING: Column =
    Column::figure("of-ceiling", "Of ceiling", Share).meaning(terms::CEILING);
const SPAN: Column = Column::figure("span", "Span", Count).meaning(terms::SIMULATED_WORKERS);
const STEALS: Column = Column::figure("steals", "Steals", Count);
const REMOTE_STEALS: Column = Column::figure("remote-steals", "Remote steals", Count);
const MESSAGES: Column = Column::figure("messages", "Messages", Count);
const LOSSES: [Column; 3] = [
    Column::figure("idle", "Idle", Share).meaning(terms::IDLE_TIME),
    Column::figure("extra-nodes", "Extra nodes", Share).meaning(terms::EXTRA_NODES),
    Column::figure("slower-nodes", "Slower nodes", Share).meaning(terms::SLOWER_NODES),
];

impl Row {
    /// The share of the workers' time that each cause took.
    fn losses(self, losses: Option<Losses>) -> Self {
        // Adding zero turns the -0 of a tiny gain into 0.
        let percent = |share: f64| format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0);
        (LOSSES.into_iter().enumerate()).fold(self, |row, (cause, column)| {
            row.put_some(column, losses.map(|it| percent(it.by_cause()[cause].1)))
        })
    }
}

/// `None` if nothing finished on several threads.
pub(in crate::report) fn scaling(summary: &Summary, benchmark: &Benchmark) -> Option<Table> {
    let focus = benchmark.parallel_focus();
    let rows = benchmark.parallel_entrants().filter_map(|entrant| {
        let scaling = benchmark.scaling(&focus.instances, entrant)?;
        let over_best = (scaling.over_best_serial).filter(|&it| Some(it) != scaling.speedup);
        let crowded =
            (summary.oversubscribes(benchmark.threads_per_rank(entrant))).then_some(OVERSUBSCRIBED);
        let caveats = benchmark.caveats(entrant, "; ");
        let counter = |name| {
            benchmark
                .counter(&focus.instances, entrant, name)
                .map(grouped)
        };
        let row = Row::default()
            .put(ENGINE, &benchmark.engine(entrant).name)
            .put(THREADS, entrant.threads)
            .estimate(SPEEDUP, scaling.speedup)
            .estimate(OVER_BEST, over_best)
            .value(EFFICIENCY, scaling.efficiency().map(|it| it.value))
            .estimate(OF_CEILING, scaling.of_ceiling())
            .losses(scaling.losses())
            .put_some(REMOTE_STEALS, counter("remote_steals"))
            .put_some(MESSAGES, counter("messages"))
            .put(NOTES, joined([Some(&*caveats), crowded], "; "));
        Some(row.naming(benchmark.terms(&focus, [entrant])))
    });
    let gains = benchmark.ceilings.iter().map(|(&threads, &gain)| {
        format!(
            "{} for {}",
            Ratio.show_estimate(gain),
            counted(threads, "thread")
        )
    });
    let gains = Vec::from_iter(gains).join(", ");
    let ceiling = (!gains.is_empty())
        .then(|| format!("The machine's ceiling, which independent processes reach: {gains}."));
    let (name, scope) = (&benchmark.info.name, benchmark.caption(&focus));
    let table = Table::new("scaling", format!("{name}: scaling ({scope})"), rows)
        .for_paper(&["engine", "threads", "speed-up", "efficiency"])
        .with_notes(ceiling);
    table.unless_empty().filter(|_| !benchmark.is_weak())
}

/// `None` unless the benchmark ties its instances to thread counts.
pub(in crate::report) fn weak(summary: &Summary, benchmark: &Benchmark) -> Option<Table> {
    let entrants = benchmark.is_weak().then(|| benchmark.entrants())?;
    let parallel = entrants.filter(|&it| benchmark.engine(it).parallel);
    let steps = parallel.filter_map(|it| benchmark.weak_step(it));
    let rows = steps.filter(|it| it.case.competes()).map(|step| {
        let crowded = summary.oversubscribes(benchmark.threads_per_rank(step.case.entrant()));
        Row::default()
            .put(ENGINE, &step.case.engine)
            .put(THREADS, step.case.threads)
            .put(INSTANCE, &step.case.instance)
            .value(TIME, step.case.seconds.map(|time| time.value))
            .value(Column::figure("work", "Work", Ratio), step.work)
            .estimate(EFFICIENCY, step.efficiency)
            .put_some(NOTES, crowded.then_some(OVERSUBSCRIBED))
    });
    let caption = format!("{}: weak scaling", benchmark.info.name);
    let key = "Work is nodes, and efficiency each thread's nodes a second, both against the fewest threads.";
    let table = Table::new("weak", caption, rows)
        .with_notes([key])
        .unless_empty()?;
    Some(table.for_paper(&["engine", "threads", "time", "efficiency"]))
}

/// `None` if no parallel engine was asked to run on simulated workers.
pub(in crate::report) fn simulated(benchmark: &Benchmark) -> Option<Table> {
    let entrants = benchmark.simulated_entrants();
    let focus = (benchmark.simulated_focus()).unwrap_or_else(|| benchmark.focus());
    let row = |entrant: Entrant, result: Option<SimulatedScaling>| {
        Row::default()
            .put(ENGINE, &benchmark.engine(entrant).name)
            .put_some(WORKERS, result.map(|_| entrant.threads))
            .value(SPEEDUP, result.map(|it| it.speedup))
            .put_some(SPAN, result.map(|it| grouped(it.span)))
            .put_some(NODES, result.map(|it| grouped(it.nodes)))
            .losses(result.filter(|_| entrant.threads > 1).map(|it| it.losses))
            .put_some(STEALS, result.and_then(|it| it.steals).map(grouped))
            .put_some(NOTES, result.is_none().then_some("no figures"))
    };
    let finished = |&it| Some(row(it, Some(benchmark.simulated(&focus.instances, it)?)));
    let engines = entrants.chunk_by(|a, b| a.engine == b.engine);
    let rows = engines.flat_map(
        |own| match Vec::from_iter(own.iter().filter_map(finished)) {
            none if none.is_empty() => vec![row(own[0], None)],
            rows => rows,
        },
    );
    let (name, scope) = (&benchmark.info.name, benchmark.total(&focus));
    let caption = format!("{name}: simulated, not measured ({scope})");
    let failures = failures::simulated(benchmark, |it| it != Status::Ok);
    let key = format!(
        "The span is the time, in nodes. {}",
        about_simulation(benchmark)
    );
    Table::new("simulated", caption, rows)
        .for_paper(&["engine", "workers", "speed-up", "idle", "extra-nodes"])
        .with_notes(at_most(MOST_FAILURES, failures))
        .with_notes([key])
        .unless_empty()
}

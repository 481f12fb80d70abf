//! Why parallel engines gain less than their threads: idle time, extra nodes and slower nodes.

use searchbench_results::summary::{Cause, Entrant, Losses};
use searchbench_results::units::{Unit, counted};
use searchbench_results::wording::{about_simulation, cause, terms};

use super::subject::{Subject, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Key, Mark, Row, Rows};

/// The most rows for one engine in each panel. The tables have every case.
const MOST_STEPS: usize = 6;

pub(super) fn losses(subject: &Subject) -> Option<Chart> {
    let benchmark = subject.benchmark;
    let (measured_on, simulated_on) = (benchmark.parallel_focus(), benchmark.simulated_focus());
    let measured = rows(benchmark.parallel_entrants().collect(), |entrant| {
        let scaling = benchmark.scaling(&measured_on.instances, entrant)?;
        Some(row(subject, entrant, scaling.losses()?))
    });
    let simulated = rows(benchmark.simulated_entrants(), |entrant| {
        let scaling = benchmark.simulated(&simulated_on.as_ref()?.instances, entrant)?;
        let mut row = row(subject, entrant, scaling.losses);
        row.detail = counted(entrant.threads, "simulated worker");
        Some(row)
    });
    let note = (!simulated.is_empty()).then(|| about_simulation(benchmark));
    let panel = |title: String, rows: Vec<Row>| {
        let axis = Axis::linear(title, Unit::Share).reaching([1.0]);
        (!rows.is_empty()).then(|| Rows::new(axis, rows))
    };
    let measured_title = format!("Measured ({})", benchmark.caption(&measured_on));
    let simulated_title = |focus| format!("Simulated, not measured ({})", benchmark.total(&focus));
    let mut panels = Vec::from_iter(panel(measured_title, measured));
    panels.extend(simulated_on.and_then(|focus| panel(simulated_title(focus), simulated)));
    panels.first()?;
    let subtitle = "Each bar is the time of all workers together. Only the work that one worker would \
        have done too is speed-up. A bar runs past 100% where another share was a gain.";
    let chart = (subject.chart("losses", "where the speed-up is lost", Body::Rows(panels)))
        .subtitle(subtitle)
        .keys([(Key::Part(None), "useful work")])
        .keys(Cause::ALL.map(|it| (Key::Part(Some(it)), cause(it))))
        .footer(subject.footer(&note.unwrap_or_default()));
    let causes = [terms::IDLE_TIME, terms::EXTRA_NODES, terms::SLOWER_NODES];
    Some(chart.naming([terms::SPEEDUP]).naming(causes))
}

fn rows(mut entrants: Vec<Entrant>, row: impl Fn(Entrant) -> Option<Row>) -> Vec<Row> {
    entrants.retain(|entrant| entrant.threads > 1);
    let engines = entrants.chunk_by(|a, b| a.engine == b.engine);
    let shown = engines
        .take(Subject::MOST_ENGINES)
        .flat_map(|all| thinned(all, MOST_STEPS));
    shown.filter_map(row).collect()
}

fn row(subject: &Subject, entrant: Entrant, losses: Losses) -> Row {
    let speedup = Unit::Ratio.show(losses.useful * entrant.threads as f64);
    let largest =
        (losses.largest()).map(|(it, share)| format!("{} {}", Unit::Share.show(share), cause(it)));
    let row = subject.row(entrant, Some(Mark::Parts(losses)));
    row.showing(format!("{speedup} speed-up"), largest)
}

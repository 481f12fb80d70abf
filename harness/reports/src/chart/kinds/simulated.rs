//! Speed-up and timelines on simulated workers. Dotted lines on a shaded ground set them apart from
//! every chart of measurements.

use searchbench_results::stats::Estimate;
use searchbench_results::summary::Entrant;
use searchbench_results::units::Unit;
use searchbench_results::wording::{about_simulation, terms};

use super::subject::{IDEAL, Subject, capitalised};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Plot};

pub(super) fn simulated(subject: &Subject) -> Option<Chart> {
    let benchmark = subject.benchmark;
    let focus = benchmark.simulated_focus()?;
    let entrants = benchmark.simulated_entrants();
    let most = entrants.iter().map(|entrant| entrant.threads).max()?;
    let &instance = focus.instances.last()?;

    let mut speedups = Plot::new(
        Axis::steps("Simulated workers", true),
        Axis::log("Simulated speed-up over 1 worker", Unit::Ratio),
    );
    speedups.guide([1.0, most as f64].map(|workers| (workers, workers)));
    let label = &benchmark.info.instances[instance].label;
    let title = format!("The share of {most} workers that is busy (instance {label})");
    let mut timelines = Plot::new(
        Axis::linear("Share of the engine's own span", Unit::Share).reaching([1.0]),
        Axis::linear(title, Unit::Share).reaching([1.0]),
    );

    let mut legend = Vec::new();
    let engines = entrants.chunk_by(|a, b| a.engine == b.engine);
    for entrants in engines.take(Subject::MOST_ENGINES) {
        let point = |&entrant: &Entrant| {
            let speedup = benchmark.simulated(&focus.instances, entrant)?.speedup;
            Some((entrant.threads as f64, Estimate::exact(speedup)))
        };
        let points: Vec<_> = entrants.iter().filter_map(point).collect();
        let Some(&(workers, speedup)) = points.last() else {
            continue;
        };
        let (engine, style) = (entrants[0], subject.style(entrants[0]));
        let remark = format!("{} on {workers}", Unit::Ratio.show(speedup.value));
        legend.push(subject.key(engine, Dash::Dotted, Some(remark)));
        speedups.add(style, Some(Dash::Dotted), points);
        let widest = Entrant {
            threads: most,
            ..engine
        };
        if let Some(row) = benchmark.simulations.get(&(instance, widest)) {
            timelines
                .curves
                .push((style, Dash::Solid, timeline(&row.busy_percent)));
        }
    }
    legend.first()?;
    (speedups.shade_from, timelines.shade_from) = (Some(0.0), Some(0.0));
    let subtitle = format!(
        "{}. Each worker runs the real engine, on a clock that counts its nodes.",
        capitalised(&benchmark.total(&focus))
    );
    let body = Body::Plots(vec![speedups, timelines]);
    let footer = format!(
        "The same wherever it is run. {}",
        about_simulation(benchmark)
    );
    let chart = (subject.chart("simulated", "a simulation, not a measurement", body))
        .subtitle(subtitle)
        .keys(legend)
        .keys([IDEAL])
        .footer(footer);
    Some(chart.naming([terms::SIMULATED_WORKERS, terms::SPEEDUP]))
}

/// A point at the middle of each slice.
fn timeline(busy_percent: &str) -> Vec<(f64, f64)> {
    let percents = Vec::<u8>::from_iter(busy_percent.split_whitespace().flat_map(str::parse));
    let middles = (0..percents.len()).map(|it| (it as f64 + 0.5) / percents.len() as f64);
    Vec::from_iter(middles.zip(percents.iter().map(|&it| f64::from(it) / 100.0)))
}

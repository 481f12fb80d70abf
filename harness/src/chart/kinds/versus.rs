//! One engine against another, a point for each instance.

use super::subject::{Subject, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Plot, Series};
use crate::stats::{self, Estimate};
use crate::summary::Entrant;
use crate::units::{Unit, counted};

/// The most points in a panel.
const MOST_POINTS: usize = 600;

/// The best engine against the baseline, and against the next best.
pub(super) fn versus(subject: &Subject) -> Option<Chart> {
    let benchmark = subject.benchmark;
    let instances = benchmark.instances();
    let standings = benchmark.standings(&subject.focus);
    let sound = standings
        .iter()
        .filter(|standing| standing.result.is_some());
    let mut contenders = sound
        .map(|standing| standing.entrant)
        .filter(|&entrant| entrant != benchmark.baseline);
    let best = contenders.next().filter(|_| instances.len() >= 3)?;
    let next_best = contenders.find(|entrant| entrant.engine != best.engine);
    let rivals: Vec<Entrant> = [benchmark.baseline].into_iter().chain(next_best).collect();

    let sentences = rivals.iter().filter_map(|&rival| {
        let verdict = benchmark.versus(best, rival, &instances)?;
        let unplaced = benchmark
            .shortfall(rival, &instances)
            .map(|why| format!(" ({why})"));
        Some(format!(
            "Against {}{} it is faster on {} and slower on {} of {}.",
            benchmark.name(rival),
            unplaced.unwrap_or_default(),
            verdict.better,
            verdict.worse,
            counted(verdict.instances, "instance")
        ))
    });
    let subtitle = sentences.collect::<Vec<_>>().join(" ");
    let shown = thinned(&instances, MOST_POINTS);
    let mut plots: Vec<Plot> = rivals
        .iter()
        .map(|&rival| scatter(subject, best, rival, &shown))
        .collect();
    add_diagonals(&mut plots);
    let title = format!("{}, instance by instance", benchmark.name(best));
    let note = if shown.len() < instances.len() {
        format!("Medians of {MOST_POINTS} of the instances.")
    } else {
        "Medians.".to_owned()
    };
    let legend = vec![
        (Key::Marker(subject.style(best)), "an instance".to_owned()),
        (
            Key::Line(Dash::Dashed),
            "equal time; below the line it is faster".to_owned(),
        ),
    ];
    Some(Chart {
        legend,
        ..subject.chart("versus", &title, subtitle, Body::Plots(plots), &note)
    })
}

/// The line of equal times. The panels share a scale, so it spans the points of them all.
fn add_diagonals(plots: &mut [Plot]) {
    let points = plots
        .iter()
        .flat_map(|it| &it.series)
        .flat_map(|it| &it.points);
    let times = stats::sorted(points.flat_map(|&(x, y)| [x, y.value]));
    if let Some((least, most)) = times.first().zip(times.last()) {
        let line = [least / 1.1, most * 1.1].map(|time| (time, time));
        for plot in plots {
            plot.guides.push((Dash::Dashed, line.into()));
        }
    }
}

fn scatter(subject: &Subject, entrant: Entrant, rival: Entrant, instances: &[usize]) -> Plot {
    let benchmark = subject.benchmark;
    let axis = |entrant| {
        Axis::log(
            format!("Time of {}", benchmark.qualified_name(entrant)),
            Unit::Seconds,
        )
    };
    let mut plot = Plot::new(axis(rival), axis(entrant));
    let mut points = Vec::new();
    for &instance in instances {
        let time = |entrant| Some(benchmark.case(instance, entrant)?.seconds?.value);
        if let Some(x) = time(rival) {
            points.extend(time(entrant).map(|y| (x, Estimate::bare(y))));
            plot.failures
                .extend(subject.failures(entrant, &[instance], x));
        }
    }
    plot.series.push(Series {
        style: subject.style(entrant),
        line: None,
        points,
    });
    plot
}

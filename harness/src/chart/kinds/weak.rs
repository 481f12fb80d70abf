//! Weak scaling: time and efficiency as the work grows with the threads.

use super::subject::{Subject, WHISKERS};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Plot, Series};
use crate::stats::Estimate;
use crate::summary::{Entrant, WeakStep};
use crate::units::Unit;

pub(super) fn weak(subject: &Subject) -> Option<Chart> {
    let benchmark = subject.benchmark;
    let engines = Vec::from_iter(subject.engines.iter().filter(|entrants| entrants.len() > 1));
    let threads = || {
        engines
            .iter()
            .copied()
            .flatten()
            .map(|entrant| entrant.threads)
    };
    let (fewest, most) = (threads().min()?, threads().max()?);
    let is_crowded = subject.summary.oversubscribes(most);
    let plot = |y: Axis, figure: fn(&WeakStep) -> Option<Estimate>| {
        let mut plot = Plot::new(Axis::steps("Threads, each with its instance", most > 8), y);
        for entrants in &engines {
            let point = |&entrant: &Entrant| {
                let step = benchmark
                    .weak_step(entrant)
                    .filter(|it| it.case.competes())?;
                Some((entrant.threads as f64, figure(&step)?))
            };
            plot.series.push(Series {
                style: subject.style(entrants[0]),
                line: Some(Dash::Solid),
                points: entrants.iter().filter_map(point).collect(),
            });
            let all = benchmark.instances();
            let failures = |&it: &Entrant| subject.failures(it, &all, it.threads as f64);
            plot.failures.extend(entrants.iter().flat_map(failures));
        }
        plot.shade_from = is_crowded.then_some(subject.summary.run.machine.usable_cpus as f64);
        plot
    };
    let times = plot(Axis::linear("Time", Unit::Seconds), |step| {
        step.case.seconds
    });
    let axis = Axis::linear("Efficiency: each thread's nodes a second", Unit::Share);
    let mut efficiency = plot(axis, |step| step.efficiency);
    let level = [fewest, most].map(|threads| (threads as f64, 1.0));
    efficiency.guides.push((Dash::Dashed, level.into()));

    let keys = engines
        .iter()
        .map(|entrants| subject.key(entrants[0], Dash::Solid, None));
    let ideal = (Key::Line(Dash::Dashed), "ideal".to_owned());
    let crowded = is_crowded.then(|| (Key::Shade, "more threads than CPUs".to_owned()));
    let subtitle = "The work grows with the threads. Efficiency is against the fewest threads, and \
        allows for work that does not grow in step.";
    let body = Body::Plots(vec![times, efficiency]);
    Some(Chart {
        legend: keys.chain([ideal]).chain(crowded).collect(),
        ..subject.chart("weak", "weak scaling", subtitle.to_owned(), body, WHISKERS)
    })
}

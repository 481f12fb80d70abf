//! Weak scaling: time and efficiency as the work grows with the threads.

use searchbench_results::stats::Estimate;
use searchbench_results::summary::{Entrant, WeakStep};
use searchbench_results::units::Unit;
use searchbench_results::wording::terms;

use super::subject::{IDEAL, Subject};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Plot};

pub(super) fn weak(subject: &Subject) -> Option<Chart> {
    let benchmark = subject.benchmark;
    let engines = Vec::from_iter(subject.engines.iter().filter(|entrants| entrants.len() > 1));
    let threads = || engines.iter().copied().flatten().map(|it| it.threads);
    let (fewest, most) = (threads().min()?, threads().max()?);
    let plot = |y: Axis, figure: fn(&WeakStep) -> Option<Estimate>| {
        let mut plot = Plot::new(Axis::steps("Threads, each with its instance", most > 8), y);
        for entrants in &engines {
            let steps = entrants.iter().filter_map(|&it| benchmark.weak_step(it));
            let point = |step: WeakStep| Some((step.case.threads as f64, figure(&step)?));
            let points = steps.filter(|it| it.case.competes()).filter_map(point);
            let style = subject.style(entrants[0]);
            plot.add(style, Some(Dash::Solid), points.collect());
            let all = benchmark.instances();
            let failures = |&it: &Entrant| subject.failures(it, &all, it.threads as f64);
            plot.failures.extend(entrants.iter().flat_map(failures));
        }
        plot.shade_from = subject.shade_from();
        plot
    };
    let times = plot(Axis::linear("Time", Unit::Seconds), |it| it.case.seconds);
    let axis = Axis::linear("Efficiency: each thread's nodes a second", Unit::Share);
    let mut efficiency = plot(axis, |step| step.efficiency);
    efficiency.guide([fewest, most].map(|threads| (threads as f64, 1.0)));

    let subtitle = "The work grows with the threads. Efficiency is against the fewest threads, and \
        allows for work that does not grow in step.";
    let chart = (subject.chart("weak", "weak scaling", Body::Plots(vec![times, efficiency])))
        .subtitle(subtitle)
        .keys((engines.iter()).map(|it| subject.key(it[0], Dash::Solid, None)))
        .keys([IDEAL])
        .keys(subject.shade_key());
    Some(chart.naming([terms::EFFICIENCY]))
}

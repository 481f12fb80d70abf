//! One case by commit: a panel each for its time, its nodes and its instructions.

use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Event, Failure, Key, Plot, Series, Style};
use crate::history::{CaseHistory, History, Quantity};
use crate::record::Status;
use crate::stats::Estimate;
use crate::units::counted;
use crate::wording::outcome;

/// With more points than this, markers would hide each other, and a line takes their place.
const MOST_MARKERS: usize = 60;
/// How many commits the axis offers to name. It shows those that have room.
const NAMED_COMMITS: usize = 24;
/// More lines than this would hide the figures. The colours still tell the machines apart.
const MOST_MACHINE_LINES: usize = 12;
/// The most characters of a label on the axis.
const LONGEST_LABEL: usize = 24;

pub(crate) fn of_history(history: &History, case: &CaseHistory) -> Option<Chart> {
    let is_measured =
        |&quantity: &Quantity| case.readings.iter().any(|it| it.figure(quantity).is_some());
    let mut quantities = Vec::from_iter(Quantity::ALL.into_iter().filter(is_measured));
    if quantities.is_empty() {
        quantities.push(Quantity::Time);
    }
    let mut plots = Vec::from_iter(quantities.iter().map(|&it| plot(history, case, it)));
    let failed = case.readings.iter().filter(|it| it.status != Status::Ok);
    plots[0].failures.extend(failed.map(|reading| Failure {
        what: outcome(reading.status),
        x: reading.point as f64,
        style: style(history.points[reading.point].machine),
    }));

    let machines = history.machines.iter().enumerate().take(Style::COLORS);
    let mut legend =
        Vec::from_iter(machines.map(|(place, name)| (Key::Marker(style(place)), name.clone())));
    legend.push((Key::Line(Dash::Dashed), "level".to_owned()));
    legend.extend((!case.changes.is_empty()).then(|| (Key::Alarm, "level changed".to_owned())));
    let has_lines = !machine_events(history).is_empty();
    legend.extend(has_lines.then(|| (Key::Line(Dash::Dotted), "machine changed".to_owned())));
    let [first, last] =
        [history.points.first()?, history.points.last()?].map(|it| format!("{:.10}", it.date));
    let dates = if first.is_empty() {
        String::new()
    } else {
        format!(", from {first} to {last}")
    };
    Some(Chart {
        kind: "trend",
        title: case.name.clone(),
        subtitle: format!("{}{dates}. Lower is better.", counted(history.runs, "run")),
        legend,
        body: Body::Plots(plots),
        footer: "Times are compared only with earlier ones from the same machine. A ? marks a change that rests on one or two runs.".to_owned(),
    })
}

fn style(machine: usize) -> Style {
    Style::new(machine % Style::COLORS, machine % Style::MARKERS)
}

fn plot(history: &History, case: &CaseHistory, quantity: Quantity) -> Plot {
    let (initial, rest) = quantity.name().split_at(1);
    let y = Axis::log(initial.to_uppercase() + rest, quantity.unit());
    let mut plot = Plot::new(commits(history), y);
    plot.is_stacked = true;
    for machine in 0..history.machines.len() {
        let own = case
            .readings
            .iter()
            .filter(|it| history.points[it.point].machine == machine);
        let points =
            Vec::from_iter(own.filter_map(|it| Some((it.point as f64, it.figure(quantity)?))));
        if history.points.len() <= MOST_MARKERS || points.len() == 1 {
            plot.series.push(Series {
                style: style(machine),
                line: None,
                points,
            });
        } else {
            plot.curves.push((style(machine), corners(&points)));
        }
    }
    let plateaus = case.plateaus.iter().filter(|it| it.quantity == quantity);
    plot.guides
        .extend(plateaus.map(|it| (Dash::Dashed, it.points.map(|x| (x as f64, it.value)).into())));
    plot.events = machine_events(history);
    let changes = case.changes.iter().filter(|it| it.quantity == quantity);
    plot.events.extend(changes.map(|change| {
        let doubt = if change.is_tentative { "?" } else { "" };
        let commit = &history.points[change.points[1]].label;
        Event {
            x: change.points[1] as f64 - 0.5,
            alarm: Some(format!(
                "{}{doubt} at {commit:.LONGEST_LABEL$}",
                change.percent()
            )),
        }
    }));
    plot
}

fn commits(history: &History) -> Axis {
    let count = history.points.len();
    let named = (0..count).step_by(count.div_ceil(NAMED_COMMITS));
    let labels = named.map(|it| {
        (
            it as f64,
            format!("{:.LONGEST_LABEL$}", history.points[it].label),
        )
    });
    Axis::named("", labels).reaching([0.0, count as f64 - 1.0])
}

fn machine_events(history: &History) -> Vec<Event> {
    let event = |point| Event {
        x: point as f64 - 0.5,
        alarm: None,
    };
    let events = Vec::from_iter(history.machine_changes().map(event));
    if events.len() <= MOST_MACHINE_LINES {
        events
    } else {
        Vec::new()
    }
}

/// The points of a line, less those in the middle of a flat part.
fn corners(points: &[(f64, Estimate)]) -> Vec<(f64, f64)> {
    let flats = points.chunk_by(|a, b| a.1.value == b.1.value);
    let mut corners = Vec::from_iter(
        flats
            .flat_map(|flat| [flat[0], flat[flat.len() - 1]])
            .map(|(x, y)| (x, y.value)),
    );
    corners.dedup();
    corners
}

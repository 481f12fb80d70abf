//! Time and nodes against a swept parameter, and a heat map for two.

use std::collections::BTreeSet;

use searchbench_results::summary::{CaseSummary, Figure, Sweep, branching_factor};
use searchbench_results::units::{Unit, counted};

use super::growth::node_title;
use super::subject::Subject;
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, HeatCell, HeatMap, Key, Plot, Style};

/// The most sweeps in one chart.
const MOST_SWEEPS: usize = 6;
/// If each step of a `depth` multiplies the nodes by less than this, it is not a depth of search.
const LEAST_BRANCHING: f64 = 1.2;

/// The sweeps with a `wanted` number of parameters that finished anything, and a subtitle for them.
fn shown<'a>(subject: &Subject<'a>, wanted: fn(usize) -> bool) -> Option<(Vec<Sweep<'a>>, String)> {
    let mut sweeps = subject.benchmark.sweeps();
    let has_times = |it: &Sweep| it.threads().iter().any(|&t| !it.ranking(t).is_empty());
    sweeps.retain(|sweep| wanted(sweep.parameters.len()) && has_times(sweep));
    let mut subtitle = "Lower is better.".to_owned();
    if sweeps.len() > MOST_SWEEPS {
        subtitle += &format!(" {MOST_SWEEPS} of {} sweeps are shown.", sweeps.len());
        sweeps.truncate(MOST_SWEEPS);
    }
    (!sweeps.is_empty()).then_some((sweeps, subtitle))
}

fn title(sweeps: &[Sweep]) -> String {
    let mut names = Vec::new();
    for parameter in sweeps.iter().flat_map(|sweep| &sweep.parameters) {
        if !names.contains(&parameter.name) {
            names.push(parameter.name);
        }
    }
    format!("the effect of {}", names.join(" and "))
}

/// The sweeps of one parameter, with a line for each thread count.
pub(super) fn lines(subject: &Subject) -> Option<Chart> {
    let (sweeps, mut subtitle) = shown(subject, |parameters| parameters == 1)?;
    let threads = BTreeSet::from_iter(sweeps.iter().flat_map(Sweep::threads));
    let style = |count: usize| Style::nth(threads.range(..count).count());
    let mut plots = Vec::new();
    for sweep in &sweeps {
        let (name, scope) = (sweep.name, subject.benchmark.caption(&sweep.focus));
        let axis = Axis::log(format!("Time of {name}, {scope}"), Unit::Seconds);
        let mut time = plot(sweep, axis, |case| case.seconds, &style);
        let places = places(sweep);
        for count in sweep.threads() {
            if let Some((best, least)) = sweep.ranking(count).first() {
                time.rings.push((places[best[0]], least.value));
            }
            for (place, &x) in places.iter().enumerate() {
                let entrant = sweep.entrant(&[place], count);
                let failures = entrant.map(|it| subject.failures(it, &sweep.focus.instances, x));
                for mut failure in failures.into_iter().flatten() {
                    failure.style = style(count);
                    time.failures.push(failure);
                }
            }
        }
        let node = (sweep.entrant(&[0], 1)).map_or("", |it| &subject.benchmark.engine(it).node);
        let axis = Axis::log(node_title(node, ""), Unit::Count);
        let nodes = plot(sweep, axis, CaseSummary::node_estimate, &style);
        let parameter = &sweep.parameters[0];
        let growth = (nodes.series.first()).and_then(|it| branching_factor(&it.points));
        let is_depth = parameter.name == "depth" && parameter.numbers().is_some();
        if let Some(factor) = growth.filter(|&it| is_depth && it >= LEAST_BRANCHING) {
            subtitle += &format!(" The effective branching factor of {name} is {factor:.2}.");
        }
        let has_nodes = nodes.series.iter().any(|series| !series.points.is_empty());
        plots.extend([time].into_iter().chain(has_nodes.then_some(nodes)));
    }
    let key = |&count: &usize| {
        let mut label = counted(count, "thread");
        if subject.is_crowded_at(count) {
            label += ", more than there were CPUs";
        }
        (Key::Series(style(count), Dash::Solid), label)
    };
    let chart = (subject.whole()).chart("sweep", &title(&sweeps), Body::Plots(plots));
    let chart = chart.subtitle(subtitle).keys(threads.iter().map(key));
    Some(chart.keys([(Key::Ring, "the least time")]))
}

/// Where each value lies along the axis.
fn places(sweep: &Sweep) -> Vec<f64> {
    let parameter = &sweep.parameters[0];
    let in_turn = || (0..parameter.values.len()).map(|it| it as f64).collect();
    parameter.numbers().unwrap_or_else(in_turn)
}

fn plot(sweep: &Sweep, y: Axis, figure: Figure, style: &dyn Fn(usize) -> Style) -> Plot {
    let (parameter, places) = (&sweep.parameters[0], places(sweep));
    // Values such as 1, 4, 16 are evenly spaced on a log scale.
    let (first, last) = (places[0], places[places.len() - 1]);
    let is_log = first > 0.0 && last / first >= 8.0 && places[places.len() / 2] < 0.4 * last;
    let labels = parameter.values.iter().map(|&value| value.to_owned());
    let x = Axis::steps(parameter.name, is_log).labelled(places.iter().copied().zip(labels));
    let mut plot = Plot::new(x, y);
    for threads in sweep.threads() {
        let point = |(place, &x): (usize, &f64)| Some((x, sweep.mean(&[place], threads, figure)?));
        let points = places.iter().enumerate().filter_map(point).collect();
        plot.add(style(threads), Some(Dash::Solid), points);
    }
    plot
}

/// The sweeps of several parameters: the time on the fewest and the most threads, and the nodes.
pub(super) fn heat_maps(subject: &Subject) -> Option<Chart> {
    let (sweeps, mut subtitle) = shown(subject, |parameters| parameters > 1)?;
    subtitle +=
        " A stronger colour means more, on a log scale of each panel's own. The least is framed.";
    let mut maps = Vec::new();
    for sweep in &sweeps {
        let threads = sweep.threads();
        let mut ends = Vec::from_iter(threads.first().into_iter().chain(threads.last()).copied());
        ends.dedup();
        let map = |threads, what, figure| heat_map(subject, sweep, threads, what, figure);
        let time = |&threads| map(threads, ("Time", Unit::Seconds), |it| it.seconds);
        maps.extend(ends.iter().filter_map(time));
        let nodes: Figure = CaseSummary::node_estimate;
        maps.extend(map(ends[0], ("Nodes", Unit::Count), nodes));
    }
    let subject = subject.whole();
    let chart = subject.chart("heat-map", &title(&sweeps), Body::HeatMaps(maps));
    Some(chart.subtitle(subtitle).footer(subject.footer("Medians.")))
}

/// Any parameters after the first two stay at the values of the best setting.
fn heat_map(
    subject: &Subject,
    sweep: &Sweep,
    threads: usize,
    (what, unit): (&str, Unit),
    figure: Figure,
) -> Option<HeatMap> {
    let best = sweep.ranking(threads).first()?.0.clone();
    let [first, second] = [0, 1].map(|it| sweep.parameters[it].values.len());
    let (down, across) = if first <= second { (0, 1) } else { (1, 0) };
    let instances = &sweep.focus.instances;
    let cell = |row, column| {
        let mut setting = best.clone();
        (setting[down], setting[across]) = (row, column);
        let entrant = sweep.entrant(&setting, threads);
        let why = || subject.benchmark.shortfall(entrant?, instances);
        match sweep.mean(&setting, threads, figure) {
            Some(figure) => HeatCell::Value(figure.value),
            None => HeatCell::Missing(why().unwrap_or_default()),
        }
    };
    let row = |row| Vec::from_iter((0..first.max(second)).map(|column| cell(row, column)));
    let cells = Vec::from_iter((0..first.min(second)).map(row));
    let side = |parameter: usize| {
        let parameter = &sweep.parameters[parameter];
        let labels = parameter.values.iter().map(|&value| value.to_owned());
        (parameter.name.to_owned(), labels.collect())
    };
    let held = sweep.parameters.iter().zip(&best).skip(2);
    let held: String = held
        .map(|(it, &place)| format!(", with {}={}", it.name, it.values[place]))
        .collect();
    let caption = subject.benchmark.caption(&sweep.focus);
    let threads = counted(threads, "thread");
    let has_values = (cells.iter().flatten()).any(|it| matches!(it, HeatCell::Value(_)));
    has_values.then(|| HeatMap {
        heading: format!("{what} of {} on {threads}, {caption}{held}", sweep.name),
        unit,
        rows: side(down),
        columns: side(across),
        cells,
    })
}

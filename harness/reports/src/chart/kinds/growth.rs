//! Time and nodes against size.

use searchbench_results::summary::{CaseSummary, Entrant, Figure, branching_factor};
use searchbench_results::units::{Unit, counted};
use searchbench_results::wording::terms;

use super::subject::{Subject, capitalised, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Plot};

/// The most sizes along the axis.
const MOST_SIZES: usize = 40;

/// A benchmark with at least two sizes.
struct Growth<'a> {
    subject: &'a Subject<'a>,
    /// Each size with its instances.
    sizes: Vec<(u64, Vec<usize>)>,
}

impl<'a> Growth<'a> {
    fn new(subject: &'a Subject) -> Option<Self> {
        let sizes = Vec::from_iter(subject.benchmark.by_size(&subject.benchmark.instances()));
        let any_finished = subject.benchmark.cases.iter().any(CaseSummary::is_ok);
        (sizes.len() > 1 && any_finished).then_some(Self { subject, sizes })
    }

    fn plot(&self, y: Axis, entrants: &[Entrant], figure: Figure) -> Plot {
        let (subject, sizes) = (self.subject, thinned(&self.sizes, MOST_SIZES));
        let (smallest, largest) = (sizes[0].0, sizes[sizes.len() - 1].0);
        let log = smallest > 0 && largest / smallest >= 100;
        let x = Axis::steps(capitalised(subject.benchmark.size_title()), log);
        let (mut plot, mut previous) = (Plot::new(x, y), None);
        for &entrant in entrants {
            let mut points = Vec::new();
            for (size, instances) in &sizes {
                let x = *size as f64;
                let y = subject.benchmark.mean(instances, entrant, figure);
                points.extend(y.map(|y| (x, y)));
                (plot.failures).extend(subject.failures(entrant, instances, x));
            }
            let is_second = previous.replace(entrant.engine) == Some(entrant.engine);
            let line = if is_second { Dash::Dashed } else { Dash::Solid };
            plot.add(subject.style(entrant), Some(line), points);
        }
        plot
    }

    fn chart(&self, kind: &'static str, plots: Vec<Plot>, entrants: &[Entrant]) -> Chart {
        let mut subtitle = "Lower is better.".to_owned();
        let has_means = self.sizes.iter().any(|(_, instances)| instances.len() > 1);
        if has_means {
            subtitle += " A point is the geometric mean of the instances of its size.";
        }
        let count = self.sizes.len();
        if count > MOST_SIZES {
            subtitle += &format!(" {MOST_SIZES} of the {count} sizes are shown, evenly spaced.");
        }
        let key = |&entrant: &Entrant| {
            let threads = (entrant.threads > 1).then(|| counted(entrant.threads, "thread"));
            self.subject.key(entrant, Dash::Solid, threads)
        };
        let title = format!("{kind} by {}", self.subject.benchmark.size_title());
        (self.subject.chart(kind, &title, Body::Plots(plots)))
            .subtitle(subtitle)
            .keys(entrants.iter().map(key))
            .naming(has_means.then_some(terms::GEOMETRIC_MEAN))
    }
}

pub(super) fn time(subject: &Subject) -> Option<Chart> {
    let growth = Growth::new(subject)?;
    let (entrants, plain) = (subject.entrants(), subject.plain_entrants());
    let plot = growth.plot(Axis::log("Time", Unit::Seconds), &entrants, |it| it.seconds);
    let dashed = entrants.iter().filter(|entrant| !plain.contains(entrant));
    let mut threads = Vec::from_iter(dashed.map(|entrant| entrant.threads));
    threads.dedup();
    let label = match threads[..] {
        [] => None,
        [threads] if subject.is_crowded_at(threads) => {
            Some(format!("on {threads} threads, more than there were CPUs"))
        }
        [threads] => Some(format!("on {threads} threads")),
        _ => Some("on its most threads".to_owned()),
    };
    let chart = growth.chart("time", vec![plot], &plain);
    Some(chart.keys(label.map(|label| (Key::Line(Dash::Dashed), label))))
}

pub(super) fn nodes(subject: &Subject) -> Option<Chart> {
    let growth = Growth::new(subject)?;
    let (mut plots, mut entrants) = (Vec::new(), Vec::new());
    for (node, own) in subject.by_node_kind(subject.plain_entrants()) {
        let axis = Axis::log(node_title(node, ""), Unit::Count);
        plots.push(growth.plot(axis, &own, CaseSummary::node_estimate));
        entrants.extend(own);
    }
    let series = plots.iter().flat_map(|plot| &plot.series);
    let factors = Vec::from_iter(series.map(|it| branching_factor(&it.points)));
    let mut chart = (!plots.is_empty()).then(|| growth.chart("nodes", plots, &entrants))?;
    if subject.benchmark.grows_in_depth() {
        chart.subtitle +=
            " EBF is the effective branching factor: the growth in nodes for each step of depth.";
        for ((_, label), factor) in chart.legend.iter_mut().zip(factors) {
            label.extend(factor.map(|factor| format!(", EBF {factor:.2}")));
        }
    }
    Some(with_node_footer(chart, subject, &entrants))
}

/// An axis title that says what is counted.
pub(super) fn node_title(node: &str, per: &str) -> String {
    match node {
        "" => format!("Nodes{per}"),
        _ => format!("Nodes{per}: {node}"),
    }
}

/// Says in the footer if the counts are free of noise.
pub(super) fn with_node_footer(chart: Chart, subject: &Subject, entrants: &[Entrant]) -> Chart {
    let mut cases = (entrants.iter()).flat_map(|&it| subject.benchmark.cases_of(it));
    match cases.all(CaseSummary::nodes_repeat) {
        true => chart.footer(subject.footer("The counts were the same in every sample.")),
        false => chart,
    }
}

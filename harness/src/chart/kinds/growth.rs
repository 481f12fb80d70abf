//! Time and nodes against size.

use super::subject::{Subject, WHISKERS, capitalised, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Plot, Series};
use crate::stats::Estimate;
use crate::summary::{CaseSummary, Entrant, branching_factor};
use crate::units::{Unit, counted};

/// The most sizes along the axis.
const MOST_SIZES: usize = 40;

/// A benchmark with at least two sizes.
struct Growth<'a> {
    subject: &'a Subject<'a>,
    sizes: Vec<(u64, Vec<usize>)>,
    subtitle: String,
}

impl<'a> Growth<'a> {
    fn new(subject: &'a Subject) -> Option<Self> {
        let all: Vec<_> = subject
            .benchmark
            .by_size(&subject.benchmark.instances())
            .into_iter()
            .collect();
        let mut subtitle = "Lower is better.".to_owned();
        if all.iter().any(|(_, instances)| instances.len() > 1) {
            subtitle += " A point is the geometric mean of the instances of its size.";
        }
        if all.len() > MOST_SIZES {
            subtitle += &format!(
                " {MOST_SIZES} of the {} sizes are shown, evenly spaced.",
                all.len()
            );
        }
        let any_finished = subject.benchmark.cases.iter().any(CaseSummary::is_ok);
        (all.len() > 1 && any_finished).then(|| Self {
            subject,
            sizes: thinned(&all, MOST_SIZES),
            subtitle,
        })
    }

    fn plot(
        &self,
        y: Axis,
        entrants: &[Entrant],
        figure: fn(&CaseSummary) -> Option<Estimate>,
    ) -> Plot {
        let Self { subject, sizes, .. } = self;
        let (smallest, largest) = (sizes[0].0, sizes[sizes.len() - 1].0);
        let log = smallest > 0 && largest / smallest >= 100;
        let mut plot = Plot::new(
            Axis::steps(capitalised(subject.benchmark.size_title()), log),
            y,
        );
        for (index, &entrant) in entrants.iter().enumerate() {
            let mut points = Vec::new();
            for (size, instances) in sizes {
                let x = *size as f64;
                points.extend(
                    subject
                        .benchmark
                        .mean(instances, entrant, figure)
                        .map(|y| (x, y)),
                );
                plot.failures
                    .extend(subject.failures(entrant, instances, x));
            }
            let is_second = entrants[..index]
                .last()
                .is_some_and(|before| before.engine == entrant.engine);
            let line = Some(if is_second { Dash::Dashed } else { Dash::Solid });
            plot.series.push(Series {
                style: subject.style(entrant),
                line,
                points,
            });
        }
        plot
    }

    fn chart(
        self,
        kind: &'static str,
        plots: Vec<Plot>,
        entrants: &[Entrant],
        note: &str,
    ) -> Chart {
        let title = format!("{kind} by {}", self.subject.benchmark.size_title());
        let key = |&entrant: &Entrant| {
            let threads = (entrant.threads > 1).then(|| counted(entrant.threads, "thread"));
            self.subject.key(entrant, Dash::Solid, threads)
        };
        let legend = entrants.iter().map(key).collect();
        Chart {
            legend,
            ..self
                .subject
                .chart(kind, &title, self.subtitle, Body::Plots(plots), note)
        }
    }
}

pub(super) fn time(subject: &Subject) -> Option<Chart> {
    let growth = Growth::new(subject)?;
    let (entrants, plain) = (subject.entrants(), subject.plain_entrants());
    let plot = growth.plot(Axis::log("Time", Unit::Seconds), &entrants, |case| {
        case.seconds
    });
    let mut chart = growth.chart("time", vec![plot], &plain, WHISKERS);
    let mut threads: Vec<usize> = entrants
        .iter()
        .filter(|entrant| !plain.contains(entrant))
        .map(|entrant| entrant.threads)
        .collect();
    threads.dedup();
    let label = match threads[..] {
        [] => return Some(chart),
        [threads] if subject.summary.oversubscribes(threads) => {
            format!("on {threads} threads, more than there were CPUs")
        }
        [threads] => format!("on {threads} threads"),
        _ => "on its most threads".to_owned(),
    };
    chart.legend.push((Key::Line(Dash::Dashed), label));
    Some(chart)
}

pub(super) fn nodes(subject: &Subject) -> Option<Chart> {
    let growth = Growth::new(subject)?;
    let kinds = subject.by_node_kind(subject.plain_entrants());
    let plot = |(node, entrants): &(&str, Vec<Entrant>)| {
        growth.plot(
            Axis::log(node_title(node, ""), Unit::Count),
            entrants,
            CaseSummary::node_estimate,
        )
    };
    let plots: Vec<Plot> = kinds.iter().map(plot).collect();
    let entrants: Vec<Entrant> = kinds
        .into_iter()
        .flat_map(|(_, entrants)| entrants)
        .collect();
    let note = node_note(subject, &entrants);
    let series = plots.iter().flat_map(|plot| &plot.series);
    let factors = Vec::from_iter(series.map(|it| branching_factor(&it.points)));
    let mut chart = (!plots.is_empty()).then(|| growth.chart("nodes", plots, &entrants, note))?;
    if subject
        .benchmark
        .size_title()
        .to_lowercase()
        .ends_with("depth")
    {
        chart.subtitle +=
            " EBF is the effective branching factor: the growth in nodes for each step of depth.";
        for ((_, label), factor) in chart.legend.iter_mut().zip(factors) {
            label.extend(factor.map(|factor| format!(", EBF {factor:.2}")));
        }
    }
    Some(chart)
}

/// An axis title that says what is counted.
pub(super) fn node_title(node: &str, per: &str) -> String {
    if node.is_empty() {
        format!("Nodes{per}")
    } else {
        format!("Nodes{per}: {node}")
    }
}

/// Says whether the counts are free of noise.
pub(super) fn node_note(subject: &Subject, entrants: &[Entrant]) -> &'static str {
    let mut cases = entrants
        .iter()
        .flat_map(|&entrant| subject.benchmark.cases_of(entrant));
    if cases.all(CaseSummary::nodes_repeat) {
        "The counts were the same in every sample."
    } else {
        WHISKERS
    }
}

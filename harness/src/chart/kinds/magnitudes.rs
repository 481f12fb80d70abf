//! One figure for each engine: time, nodes, nodes per second and memory.

use super::growth::{node_note, node_title};
use super::subject::{Subject, WHISKERS};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Mark, Row, Rows};
use crate::record::Limit;
use crate::stats::Estimate;
use crate::summary::{CaseSummary, Entrant};
use crate::units::Unit;

/// Figures further apart than this get a logarithmic axis, on which a bar's length means nothing.
const WIDEST_FOR_BARS: f64 = 60.0;

/// An entrant, its figure and a remark.
type Figure = (Entrant, Option<Estimate>, String);

fn needs_log<'a>(figures: impl IntoIterator<Item = &'a Figure>, limits: &[f64]) -> bool {
    let values = figures
        .into_iter()
        .filter_map(|figure| Some(figure.1?.value));
    let values: Vec<f64> = values.chain(limits.iter().copied()).collect();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    least > 0.0 && values.iter().any(|&value| value > WIDEST_FOR_BARS * least)
}

/// A row for each figure, in a chart that has no other panel.
fn panel(subject: &Subject, title: &str, unit: Unit, figures: Vec<Figure>, limits: &[f64]) -> Rows {
    let log = needs_log(&figures, limits);
    let mut panel = panel_on(subject, title, unit, log, figures);
    panel.limits = limits.to_vec();
    panel
}

fn panel_on(subject: &Subject, title: &str, unit: Unit, log: bool, figures: Vec<Figure>) -> Rows {
    let row = |(entrant, figure, remark): Figure| {
        let figure = figure.filter(|_| !subject.benchmark.was_wrong(entrant));
        Row {
            figures: figure
                .map(|figure| unit.show_estimate(figure))
                .into_iter()
                .collect(),
            remark: figure.map(|_| remark).unwrap_or_default(),
            ..subject.row(
                entrant,
                figure.map(if log { Mark::Point } else { Mark::Bar }),
            )
        }
    };
    let axis = if log {
        Axis::log(title, unit)
    } else {
        Axis::linear(title, unit)
    };
    Rows::new(axis, figures.into_iter().map(row).collect())
}

fn means(
    subject: &Subject,
    entrants: &[Entrant],
    figure: fn(&CaseSummary) -> Option<Estimate>,
) -> Vec<Figure> {
    let mean = |&entrant: &Entrant| {
        (
            entrant,
            subject
                .benchmark
                .mean(&subject.focus.instances, entrant, figure),
            String::new(),
        )
    };
    entrants.iter().map(mean).collect()
}

/// The limit that the suite's targets set on every instance in focus, if they agree on one.
fn target(subject: &Subject, limit: fn(&Limit) -> Option<f64>) -> Vec<f64> {
    let info = &subject.benchmark.info;
    let covers = |label: &String| {
        subject
            .focus
            .instances
            .iter()
            .all(|&instance| info.instances[instance].label == *label)
    };
    let targets = subject.summary.run.suite.targets.iter();
    let targets = targets.filter(|target| {
        target.benchmark == info.name
            && target.engine.is_none()
            && target.instance.as_ref().is_none_or(covers)
    });
    let mut limits: Vec<f64> = targets.filter_map(|target| limit(&target.limit)).collect();
    limits.dedup();
    if limits.len() == 1 {
        limits
    } else {
        Vec::new()
    }
}

fn target_keys(limits: &[f64], unit: Unit) -> Vec<(Key, String)> {
    limits
        .iter()
        .map(|&limit| {
            (
                Key::Line(Dash::Dashed),
                format!("target: {}", unit.tick(limit)),
            )
        })
        .collect()
}

pub(super) fn time(subject: &Subject) -> Option<Chart> {
    let limits = target(subject, |limit| {
        if let Limit::MaxSeconds(seconds) = *limit {
            Some(seconds)
        } else {
            None
        }
    });
    let figures = means(subject, &subject.entrants(), |case| case.seconds);
    let body = Body::Rows(vec![panel(
        subject,
        "Time",
        Unit::Seconds,
        figures,
        &limits,
    )]);
    let subtitle = format!("{}. Less is better.", subject.caption());
    Some(Chart {
        legend: target_keys(&limits, Unit::Seconds),
        ..subject.chart("time", "time", subtitle, body, WHISKERS)
    })
}

/// A panel for each kind of node, since they count different things. Readers compare lengths all the
/// same, so the panels have one scale.
fn by_node_kind(
    subject: &Subject,
    per: &str,
    figure: fn(&CaseSummary) -> Option<Estimate>,
) -> Option<Body> {
    let kinds = subject.by_node_kind(subject.entrants());
    let figures = kinds
        .iter()
        .map(|(_, entrants)| means(subject, entrants, figure));
    let figures: Vec<Vec<Figure>> = figures.collect();
    let log = needs_log(figures.iter().flatten(), &[]);
    let panels = kinds.iter().zip(figures).map(|((node, _), figures)| {
        panel_on(subject, &node_title(node, per), Unit::Count, log, figures)
    });
    (!kinds.is_empty()).then(|| Body::Rows(panels.collect()))
}

pub(super) fn nodes(subject: &Subject) -> Option<Chart> {
    let body = by_node_kind(subject, "", CaseSummary::node_estimate)?;
    let subtitle = format!("{}. Fewer is better.", subject.caption());
    Some(subject.chart(
        "nodes",
        "nodes",
        subtitle,
        body,
        node_note(subject, &subject.entrants()),
    ))
}

pub(super) fn node_rate(subject: &Subject) -> Option<Chart> {
    let body = by_node_kind(subject, " per second", CaseSummary::nodes_per_second)?;
    let subtitle = format!(
        "{}. A higher rate need not be faster: a better search needs fewer nodes.",
        subject.caption()
    );
    Some(subject.chart(
        "nodes-per-second",
        "nodes per second",
        subtitle,
        body,
        WHISKERS,
    ))
}

pub(super) fn memory(subject: &Subject) -> Option<Chart> {
    let Subject {
        benchmark, focus, ..
    } = subject;
    benchmark
        .cases
        .iter()
        .find(|case| case.peak_rss_bytes.is_some())?;
    let limits = target(subject, |limit| match *limit {
        Limit::MaxBytes(bytes) => Some(bytes as f64),
        _ => None,
    });
    // Older results have only the whole process's figure.
    let has_own = benchmark
        .cases
        .iter()
        .any(|it| it.own_memory_bytes.is_some());
    let figure = |entrant| {
        let peak = |bytes: fn(&CaseSummary) -> Option<u64>| {
            let cases = benchmark.cases_on(&focus.instances, entrant);
            cases.filter_map(bytes).max().map(|bytes| bytes as f64)
        };
        let whole = peak(|case| case.peak_rss_bytes);
        let (figure, (name, aside)) = match has_own {
            true => (peak(|case| case.own_memory_bytes), ("whole process", whole)),
            false => (whole, ("heap", peak(|case| case.peak_heap_bytes))),
        };
        let aside = aside.map(|bytes| format!("{name} {}", Unit::Bytes.show(bytes)));
        let shortfall = benchmark.shortfall(entrant, &focus.instances);
        let remarks: Vec<String> = aside.into_iter().chain(shortfall).collect();
        (entrant, figure.map(Estimate::bare), remarks.join(", "))
    };
    let (title, mut remark) = match has_own {
        true => (
            "Peak memory that the engine adds",
            "The harness's own is left out".to_owned(),
        ),
        false => (
            "Peak resident memory",
            "The whole process counts".to_owned(),
        ),
    };
    // A target limits the whole process, so it has no place on an axis of the engine's part.
    if let Some(&limit) = limits.first().filter(|_| has_own) {
        remark += &format!(
            "; the target for the whole process is {}",
            Unit::Bytes.tick(limit)
        );
    }
    let limits = if has_own { Vec::new() } else { limits };
    let figures = subject.entrants().into_iter().map(figure).collect();
    let body = Body::Rows(vec![panel(subject, title, Unit::Bytes, figures, &limits)]);
    let subtitle = format!("{}. {remark}. Less is better.", subject.scope());
    let chart = subject.chart(
        "memory",
        "peak memory",
        subtitle,
        body,
        "The highest of all samples.",
    );
    Some(Chart {
        legend: target_keys(&limits, Unit::Bytes),
        ..chart
    })
}

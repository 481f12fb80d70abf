//! Each engine's speed against the baseline, and the spread of the samples behind it.

use super::subject::{Subject, WHISKERS, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Mark, Row, Rows};
use crate::stats::{self, Relation};
use crate::summary::{Entrant, Question};
use crate::units::Unit;

/// The most dots in a row.
const MOST_DOTS: usize = 120;
/// A longer name would crowd the figures.
const LONGEST_RUNG_NAME: usize = 22;

pub(super) fn ladder(subject: &Subject) -> Option<Chart> {
    let Subject {
        benchmark, focus, ..
    } = subject;
    let mut entrants = subject.entrants();
    let time = benchmark.mean(&focus.instances, focus.reference, |case| case.seconds)?;
    if entrants.len() < 2 {
        return None;
    }
    let mut order = "";
    if benchmark.question() == Question::Ablation {
        // The reference and whatever failed have no effect, and come before all that do.
        let effects = benchmark.effects(focus);
        entrants.sort_by_cached_key(|entrant| effects.iter().position(|it| it.0 == *entrant));
        order = " The largest effects come first.";
    }
    let baseline = benchmark.name(focus.reference);
    let rows = entrants
        .into_iter()
        .map(|entrant| rung(subject, entrant))
        .collect();
    let mut panel = Rows::new(Axis::log("Speed against the baseline", Unit::Ratio), rows);
    panel.reference = Some(1.0);
    let time = Unit::Seconds.show(time.value);
    let reference = match benchmark.stand_in(focus) {
        Some(stand_in) => format!("{stand_in} It takes {time}."),
        None => format!("The baseline, {baseline}, takes {time}."),
    };
    let subtitle = format!(
        "{}. {reference} Further right is faster.{order}",
        subject.caption()
    );
    Some(subject.chart(
        "ladder",
        &format!("speed against {baseline}"),
        subtitle,
        Body::Rows(vec![panel]),
        WHISKERS,
    ))
}

fn rung(subject: &Subject, entrant: Entrant) -> Row {
    let Subject {
        benchmark, focus, ..
    } = subject;
    let verdict = benchmark.versus(entrant, focus.reference, &focus.instances);
    let Some(verdict) =
        verdict.filter(|_| benchmark.shortfall(entrant, &focus.instances).is_none())
    else {
        return subject.row(entrant, None);
    };
    let remark = match benchmark.step(entrant, &focus.instances) {
        _ if entrant == focus.reference => "the baseline".to_owned(),
        Some((below, gain)) => {
            let name = match benchmark.engine(below).name.as_str() {
                _ if below.engine == entrant.engine => "1 thread",
                long if long.chars().count() > LONGEST_RUNG_NAME => "the rung it builds on",
                name => name,
            };
            match gain.relation() {
                Relation::Tied => format!("tied with {name}"),
                Relation::Undecided => format!("undecided against {name}"),
                _ => format!("{} the speed of {name}", Unit::Ratio.show(gain.speed.value)),
            }
        }
        None => String::new(),
    };
    let figures = vec![Unit::Ratio.show_estimate(verdict.speed)];
    Row {
        figures,
        remark,
        ..subject.row(entrant, Some(Mark::Bar(verdict.speed)))
    }
}

pub(super) fn spread(subject: &Subject) -> Option<Chart> {
    let Subject {
        benchmark, focus, ..
    } = subject;
    if benchmark.cases.iter().all(|case| case.times.len() < 2) {
        return None;
    }
    let row = |entrant| {
        let shares = benchmark
            .cases_on(&focus.instances, entrant)
            .flat_map(|case| {
                case.times
                    .iter()
                    .filter_map(|&(_, seconds)| Some(seconds / case.seconds?.value))
            });
        let shares = stats::sorted(shares);
        let Some((fastest, slowest)) = shares.first().zip(shares.last()) else {
            return subject.row(entrant, None);
        };
        Row {
            figures: vec![format!(
                "{} to {}",
                Unit::Ratio.show(*fastest),
                Unit::Ratio.show(*slowest)
            )],
            remark: benchmark
                .shortfall(entrant, &focus.instances)
                .unwrap_or_default(),
            ..subject.row(entrant, Some(Mark::Dots(thinned(&shares, MOST_DOTS))))
        }
    };
    let axis =
        Axis::log("A sample's time over its case's median", Unit::Ratio).reaching([0.95, 1.05]);
    let mut panel = Rows::new(axis, subject.entrants().into_iter().map(row).collect());
    panel.reference = Some(1.0);
    let subtitle = format!("{}. A narrow cloud means steady times.", subject.scope());
    let note = format!("A dot is a sample; a row shows at most {MOST_DOTS}, evenly by rank.");
    Some(subject.chart(
        "spread",
        "spread of the samples",
        subtitle,
        Body::Rows(vec![panel]),
        &note,
    ))
}

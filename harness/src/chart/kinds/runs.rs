//! Charts of more than one run.

use std::collections::HashMap;

use super::subject::{Subject, WHISKERS, capitalised};
use crate::chart::draw::{Axis, Body, Mark, Row, Rows};
use crate::chart::{Chart, Palette};
use crate::stats::{self, Estimate};
use crate::summary::{Benchmark, CaseSummary, Entrant, HeadToHead, Pair, Run, Shared};
use crate::units::Unit;
use crate::wording::outcome;

/// Each engine's speed after against before, over the instances that both runs have.
pub(crate) fn of_change([before, after]: [&Run; 2], shared: &Shared, palette: &Palette) -> Chart {
    let subject = Subject::new(&after.summary, shared.after, palette);
    let mut entrants = shared.by_entrant();
    let shown = subject.entrants();
    if entrants.iter().any(|(entrant, _)| shown.contains(entrant)) {
        entrants.retain(|(entrant, _)| shown.contains(entrant));
    }
    let rows = entrants
        .iter()
        .map(|(entrant, pairs)| change(&subject, *entrant, pairs))
        .collect();
    let mut panel = Rows::new(
        Axis::log("Speed after against before", Unit::Ratio).reaching([0.9, 1.1]),
        rows,
    );
    panel.reference = Some(1.0);
    let means = if shared.pairs.len() > shared.by_entrant().len() {
        " Geometric means over the instances."
    } else {
        ""
    };
    let subtitle = format!(
        "From {} to {}.{means} Further right is faster.",
        before.label, after.label
    );
    let chart = subject.chart(
        "change",
        "before and after",
        subtitle,
        Body::Rows(vec![panel]),
        "",
    );
    Chart {
        footer: footer(&[(before, shared.before), (after, shared.after)]),
        ..chart
    }
}

fn change(subject: &Subject, entrant: Entrant, pairs: &[Pair]) -> Row {
    let cases = pairs
        .iter()
        .flat_map(|pair| match pair.after.status == pair.before.status {
            true => [(pair.after, "in both runs"); 2],
            false => [(pair.after, "after"), (pair.before, "before")],
        });
    let failed = cases
        .filter(|(case, _)| !case.is_ok())
        .max_by_key(|(case, _)| case.was_wrong());
    let failure = failed.map(|(case, when)| format!("{} {when}", outcome(case.status)));
    let Some(verdict) = HeadToHead::of_pairs(pairs) else {
        let failure = failure.or_else(|| Some("wrong elsewhere".to_owned()));
        return subject.row(entrant, failure.map(Mark::Missing));
    };
    let time = |side: fn(&Pair) -> Option<Estimate>| {
        let times: Vec<Estimate> = pairs
            .iter()
            .filter(|pair| pair.speed().is_some())
            .filter_map(side)
            .collect();
        stats::geometric_mean_of_fixed_set(&times)
            .map(|time| Unit::Seconds.show(time.value))
            .unwrap_or_default()
    };
    let times = format!(
        "{} → {}",
        time(|pair| pair.before.seconds),
        time(|pair| pair.after.seconds)
    );
    Row {
        figures: vec![Unit::Ratio.show_estimate(verdict.speed)],
        remark: failure.map_or(times.clone(), |failure| format!("{times}; some {failure}")),
        ..subject.row(entrant, Some(Mark::Bar(verdict.speed)))
    }
}

/// Each engine's time in each of the runs that have the benchmark; `None` unless two share an instance.
pub(crate) fn of_runs(runs: &[Run], name: &str, palette: &Palette) -> Option<Chart> {
    let parts: Vec<(&Run, &Benchmark)> = runs
        .iter()
        .filter_map(|run| Some((run, run.summary.benchmark(name)?)))
        .collect();
    let &[(_, first), _, ..] = parts.as_slice() else {
        return None;
    };
    let counterparts: Vec<HashMap<usize, usize>> = parts
        .iter()
        .map(|(_, other)| first.counterparts(other))
        .collect();
    let mut common = first.instances();
    common.retain(|instance| {
        counterparts
            .iter()
            .all(|places| places.contains_key(instance))
    });
    common.first()?;
    let focus = first.focus_among(common);
    let own_focus = |places: &HashMap<usize, usize>| {
        focus
            .instances
            .iter()
            .map(|instance| places[instance])
            .collect()
    };
    let instances: Vec<Vec<usize>> = counterparts.iter().map(own_focus).collect();

    let subjects: Vec<Subject> = parts
        .iter()
        .map(|(run, benchmark)| Subject::new(&run.summary, benchmark, palette))
        .collect();
    let mut rows: Vec<((&str, usize), Row)> = Vec::new();
    for subject in &subjects {
        for entrant in subject.entrants() {
            let key = (
                subject.benchmark.engine(entrant).name.as_str(),
                entrant.threads,
            );
            if rows.iter().all(|(other, _)| *other != key) {
                let lines = parts
                    .iter()
                    .zip(&instances)
                    .map(|(&(run, benchmark), instances)| line(run, benchmark, instances, key));
                let (times, figures) = lines.unzip();
                rows.push((
                    key,
                    Row {
                        figures,
                        ..subject.row(entrant, Some(Mark::Stack(times)))
                    },
                ));
            }
        }
    }
    let panel = Rows::new(
        Axis::log("Time", Unit::Seconds),
        rows.into_iter().map(|(_, row)| row).collect(),
    );
    let subtitle = format!(
        "{}. Further left is faster.",
        capitalised(&first.caption(&focus))
    );
    let chart = subjects[0].chart(
        "runs",
        &format!("time in {} runs", parts.len()),
        subtitle,
        Body::Rows(vec![panel]),
        "",
    );
    Some(Chart {
        footer: footer(&parts),
        ..chart
    })
}

/// An engine's time in one run, and the words beside it.
fn line(
    run: &Run,
    benchmark: &Benchmark,
    instances: &[usize],
    (engine, threads): (&str, usize),
) -> (Option<Estimate>, String) {
    let entrant = benchmark
        .entrants()
        .find(|&entrant| entrant.threads == threads && benchmark.engine(entrant).name == engine);
    let shortfall = entrant.map_or(Some("not run".to_owned()), |entrant| {
        benchmark.shortfall(entrant, instances)
    });
    let time = entrant
        .filter(|_| shortfall.is_none())
        .and_then(|entrant| benchmark.mean(instances, entrant, |case: &CaseSummary| case.seconds));
    let figure = time
        .map(|time| Unit::Seconds.show(time.value))
        .or(shortfall)
        .unwrap_or_default();
    (time, format!("{}: {figure}", run.label))
}

fn footer(parts: &[(&Run, &Benchmark)]) -> String {
    let settings = parts.iter().map(|(run, benchmark)| {
        format!(
            "{}: {}; {}. ",
            run.label,
            run.summary.setting(),
            benchmark.sample_count()
        )
    });
    format!(
        "{}{WHISKERS} The runs are not paired.",
        settings.collect::<String>()
    )
}

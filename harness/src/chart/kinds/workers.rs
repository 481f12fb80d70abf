//! Why a parallel engine scales or does not: what each worker did, and a projection to more.

use super::subject::Subject;
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Key, Plot, Series, Timeline};
use crate::stats::Estimate;
use crate::summary::{Activity, Entrant, Trace};
use crate::units::{Unit, counted};

const MOST_TIMELINES: usize = 8;
const MOST_LANES: usize = 128;
/// Timelines share a scale, except one that is shorter than the longest by more than this factor and
/// would be too small to read.
const SHARED_AXIS: f64 = 20.0;
const PROJECTED_WORKERS: [usize; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 256];

/// Each engine's trace with the most threads, on the last instance that was traced.
fn chosen<'a>(subject: &Subject, traces: &'a [Trace]) -> Vec<(Entrant, &'a Trace)> {
    let info = &subject.benchmark.info;
    let own: Vec<&Trace> = traces
        .iter()
        .filter(|trace| trace.benchmark == info.name)
        .collect();
    let traced: std::collections::HashSet<&str> =
        own.iter().map(|trace| trace.instance.as_str()).collect();
    let instances = info
        .instances
        .iter()
        .filter(|instance| traced.contains(instance.label.as_str()));
    let Some(instance) = instances.max_by_key(|instance| instance.size) else {
        return Vec::new();
    };
    let of_engine = |entrant: Entrant| {
        let name = &subject.benchmark.engine(entrant).name;
        let traces = own
            .iter()
            .filter(|trace| trace.instance == instance.label && trace.engine == *name);
        traces.max_by_key(|trace| trace.lanes.len()).map(|&trace| {
            (
                Entrant {
                    threads: trace.lanes.len(),
                    ..entrant
                },
                trace,
            )
        })
    };
    subject
        .plain_entrants()
        .into_iter()
        .filter_map(of_engine)
        .collect()
}

/// A chart whose footer speaks of the traced pass instead of the samples.
fn chart(
    subject: &Subject,
    kind: &'static str,
    title: &str,
    subtitle: String,
    body: Body,
) -> Chart {
    let footer = format!(
        "{}. 1 traced sample an engine, taken apart from the timed ones.",
        subject.summary.setting()
    );
    Chart {
        footer,
        ..subject.chart(kind, title, subtitle, body, "")
    }
}

pub(super) fn timeline(subject: &Subject, traces: &[Trace]) -> Option<Chart> {
    let mut chosen = chosen(subject, traces);
    let left_out = chosen.len().saturating_sub(MOST_TIMELINES);
    chosen.truncate(MOST_TIMELINES);
    let mut subtitle = format!(
        "Instance {}. White is time that a worker lost.",
        chosen.first()?.1.instance
    );
    if left_out > 0 {
        subtitle += &format!(
            " {} left out; --engines chooses.",
            counted(left_out, "more engine")
        );
    }
    let longest = chosen.iter().map(|it| it.1.seconds).fold(0.0, f64::max);
    let timeline = |&(entrant, trace): &(Entrant, &Trace)| {
        let is_enlarged = longest > SHARED_AXIS * trace.seconds;
        let aside = if is_enlarged {
            ", on a scale of its own"
        } else {
            ""
        };
        Timeline {
            style: subject.style(entrant),
            name: subject.benchmark.qualified_name(entrant),
            remark: remark(subject, trace) + aside,
            lanes: trace.lanes.iter().take(MOST_LANES).cloned().collect(),
            seconds: trace.seconds,
            axis_seconds: if is_enlarged { trace.seconds } else { longest },
        }
    };
    let mut stretches = chosen
        .iter()
        .flat_map(|(_, trace)| &trace.lanes)
        .flat_map(|lane| &lane.stretches);
    let helping = stretches
        .any(|stretch| stretch.activity == Activity::Helping)
        .then_some((Some(Activity::Helping), "helping another worker"));
    let keys = [
        Some((Some(Activity::Working), "working")),
        helping,
        Some((None, "idle")),
    ];
    let legend = keys
        .into_iter()
        .flatten()
        .map(|(activity, label)| (Key::Activity(activity), label.to_owned()))
        .collect();
    let body = Body::Timelines(chosen.iter().map(timeline).collect());
    Some(Chart {
        legend,
        ..chart(subject, "timeline", "what each worker did", subtitle, body)
    })
}

fn remark(subject: &Subject, trace: &Trace) -> String {
    let threads = trace.lanes.len();
    let parts = [
        (!trace.tasks.is_empty()).then(|| counted(trace.tasks.len(), "task")),
        Some(format!("done after {}", Unit::Seconds.show(trace.seconds))),
        Some(format!("{} idle", Unit::Share.show(trace.idle_share()))),
        subject
            .summary
            .oversubscribes(threads)
            .then(|| "more threads than CPUs".to_owned()),
        (threads > MOST_LANES).then(|| format!("the first {MOST_LANES} workers")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn projection(subject: &Subject, traces: &[Trace]) -> Option<Chart> {
    let mut chosen = chosen(subject, traces);
    chosen.retain(|(_, trace)| trace.tasks.iter().any(|task| !task.is_zero()));
    let subtitle = format!(
        "Instance {}. The traced task times are replayed, each worker taking the next task when it is free. \
         Real workers also compete for memory and clock speed, so expect less.",
        chosen.first()?.1.instance
    );
    let mut plot = Plot::new(
        Axis::steps("Simulated workers", true),
        Axis::log("Projected speed-up", Unit::Ratio),
    );
    plot.shade_from = Some(0.0);
    plot.guides.push((
        Dash::Dashed,
        PROJECTED_WORKERS
            .map(|workers| (workers as f64, workers as f64))
            .into(),
    ));
    let mut legend = Vec::new();
    for (entrant, trace) in chosen {
        let points = PROJECTED_WORKERS.map(|workers| {
            (
                workers as f64,
                Estimate::bare(trace.projected_speedup(workers)),
            )
        });
        plot.series.push(Series {
            style: subject.style(entrant),
            line: Some(Dash::Dotted),
            points: points.into(),
        });
        legend.push(subject.key(
            entrant,
            Dash::Dotted,
            Some(counted(trace.tasks.len(), "task")),
        ));
    }
    legend.push((Key::Line(Dash::Dashed), "ideal".to_owned()));
    let title = "a projection to 256 workers, not a measurement";
    Some(Chart {
        legend,
        ..chart(
            subject,
            "projection",
            title,
            subtitle,
            Body::Plots(vec![plot]),
        )
    })
}

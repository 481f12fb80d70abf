//! Speed-up, efficiency, serial fraction and search overhead against threads.

use super::subject::{Subject, WHISKERS, capitalised, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Failure, Key, Plot, Series};
use crate::record::Status;
use crate::stats::Estimate;
use crate::summary::{Entrant, Focus, Scaling};
use crate::units::Unit;
use crate::wording::outcome;

/// The most thread counts along the axis.
const MOST_STEPS: usize = 32;

/// Karp and Flatt read a trend, and two thread counts give only a single, noisy point of it.
const FEWEST_COUNTS_FOR_A_TREND: usize = 3;

/// The parallel engines of a benchmark that has any speed-up.
struct Parallel<'a> {
    subject: &'a Subject<'a>,
    focus: Focus,
    engines: Vec<Vec<Entrant>>,
    most_threads: usize,
}

impl<'a> Parallel<'a> {
    fn new(subject: &'a Subject) -> Option<Self> {
        let mut scalings = subject
            .benchmark
            .cases
            .iter()
            .filter_map(|case| case.scaling.as_ref());
        scalings.find(|scaling| scaling.over_best_serial.is_some() || scaling.speedup.is_some())?;
        let parallel = subject
            .engines
            .iter()
            .filter(|entrants| entrants.iter().any(|entrant| entrant.threads > 1));
        let engines: Vec<_> = parallel
            .map(|entrants| thinned(entrants, MOST_STEPS))
            .collect();
        let most_threads = engines
            .iter()
            .flatten()
            .map(|entrant| entrant.threads)
            .max()?;
        Some(Self {
            subject,
            focus: subject.benchmark.parallel_focus(),
            engines,
            most_threads,
        })
    }

    /// Doubling thread counts crowd the left of a linear axis.
    fn is_wide(&self) -> bool {
        self.most_threads > 8
    }

    fn ratio_axis(&self, title: &str) -> Axis {
        if self.is_wide() {
            Axis::log(title, Unit::Ratio)
        } else {
            Axis::linear(title, Unit::Ratio)
        }
    }

    /// A line for each engine, of its `figure` on several threads and of `alone` on one.
    fn plot(
        &self,
        y: Axis,
        alone: impl Fn(Entrant) -> Option<Estimate>,
        figure: fn(&Scaling) -> Option<Estimate>,
    ) -> Plot {
        let (benchmark, instances) = (self.subject.benchmark, &self.focus.instances);
        let mut plot = Plot::new(
            Axis::steps("Threads", self.is_wide()).reaching([1.0, self.most_threads as f64]),
            y,
        );
        for entrants in &self.engines {
            let (style, mut points) = (self.subject.style(entrants[0]), Vec::new());
            for &entrant in entrants {
                let x = entrant.threads as f64;
                if benchmark.was_wrong(entrant) {
                    plot.failures.push(Failure {
                        what: outcome(Status::Wrong),
                        x,
                        style,
                    });
                } else if benchmark.shortfall(entrant, instances).is_some() {
                    plot.failures
                        .extend(self.subject.failures(entrant, instances, x));
                } else if entrant.threads == 1 {
                    points.extend(alone(entrant).map(|y| (x, y)));
                } else {
                    points.extend(
                        benchmark
                            .scaling(instances, entrant)
                            .as_ref()
                            .and_then(figure)
                            .map(|y| (x, y)),
                    );
                }
            }
            plot.series.push(Series {
                style,
                line: Some(Dash::Solid),
                points,
            });
        }
        let summary = self.subject.summary;
        plot.shade_from = summary
            .oversubscribes(self.most_threads)
            .then_some(summary.run.machine.usable_cpus as f64);
        plot
    }

    /// Adds the ideal line and the machine's ceiling, where `height` turns a speed-up into a figure.
    fn with_guides(&self, mut plot: Plot, height: fn(f64, f64) -> f64) -> Plot {
        let ideal =
            [1.0, self.most_threads as f64].map(|threads| (threads, height(threads, threads)));
        plot.guides.push((Dash::Dashed, ideal.into()));
        let ceilings = self.subject.benchmark.ceilings.range(..=self.most_threads);
        let ceilings =
            ceilings.map(|(&threads, gain)| (threads as f64, height(gain.value, threads as f64)));
        plot.guides.push((
            Dash::Dotted,
            [(1.0, 1.0)].into_iter().chain(ceilings).collect(),
        ));
        plot
    }

    fn guide_keys(&self) -> Vec<(Key, String)> {
        let ceiling = (!self.subject.benchmark.ceilings.is_empty())
            .then(|| (Key::Line(Dash::Dotted), "the machine's ceiling".to_owned()));
        [(Key::Line(Dash::Dashed), "ideal".to_owned())]
            .into_iter()
            .chain(ceiling)
            .collect()
    }

    fn time_alone(&self, entrant: Entrant) -> Option<Estimate> {
        self.subject
            .benchmark
            .mean(&self.focus.instances, entrant.serial(), |case| case.seconds)
    }

    fn chart(
        &self,
        kind: &'static str,
        title: &str,
        remark: &str,
        plots: Vec<Plot>,
        keys: Vec<(Key, String)>,
    ) -> Chart {
        let engines = self.engines.iter().map(|entrants| {
            let time = self.time_alone(entrants[0]).filter(|_| kind == "speedup");
            let remark = time.map(|time| Unit::Seconds.show(time.value));
            self.subject.key(entrants[0], Dash::Solid, remark)
        });
        let crowded = self
            .subject
            .summary
            .oversubscribes(self.most_threads)
            .then(|| (Key::Shade, "more threads than CPUs".to_owned()));
        let caption = self.subject.benchmark.caption(&self.focus);
        let subtitle = format!("{}. {remark}", capitalised(&caption));
        let chart = self
            .subject
            .chart(kind, title, subtitle, Body::Plots(plots), WHISKERS);
        Chart {
            legend: engines.chain(keys).chain(crowded).collect(),
            ..chart
        }
    }
}

fn one(_: Entrant) -> Option<Estimate> {
    Some(Estimate::exact(1.0))
}

pub(super) fn speedup(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let own = parallel.plot(
        parallel.ratio_axis("Speed-up over itself on 1 thread"),
        one,
        |scaling| scaling.speedup,
    );
    let mut plots = vec![parallel.with_guides(own, |speedup, _| speedup)];
    let (benchmark, instances) = (subject.benchmark, &parallel.focus.instances);
    // For an engine that is itself the best serial one, the second panel would repeat the first.
    let repeats = |name: Option<&str>| {
        let mut engines = parallel.engines.iter();
        engines.all(|entrants| Some(benchmark.engine(entrants[0]).name.as_str()) == name)
    };
    if let Some((name, time)) = benchmark
        .best_serial(instances)
        .filter(|best| !repeats(best.0))
    {
        let name = name.unwrap_or("chosen for each instance");
        let title = format!(
            "Speed-up over the best serial engine, {name} at {}",
            Unit::Seconds.show(time)
        );
        let alone = |entrant| benchmark.speed_over_best_serial(instances, entrant);
        let mut against_best = parallel.plot(parallel.ratio_axis(&title), alone, |scaling| {
            scaling.over_best_serial
        });
        against_best.guides.push(plots[0].guides[0].clone());
        plots.push(against_best);
    }
    Some(parallel.chart(
        "speedup",
        "speed-up by threads",
        "Higher is better. The legend has each engine's time on 1 thread.",
        plots,
        parallel.guide_keys(),
    ))
}

pub(super) fn efficiency(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let serial = Axis::linear(
        "Serial fraction that this implies (Karp-Flatt)",
        Unit::Share,
    )
    .reaching([0.1]);
    let serial = parallel.plot(serial, |_| None, Scaling::serial_fraction);
    let points = serial.series.iter().map(|series| series.points.len()).max();
    let counts = 1 + points.filter(|&points| points > 0)?;
    let efficiency = parallel.plot(
        Axis::linear("Efficiency: speed-up over threads", Unit::Share),
        one,
        Scaling::efficiency,
    );
    let mut plots = vec![parallel.with_guides(efficiency, |speedup, threads| speedup / threads)];
    let mut remark = "Higher is better.";
    if counts >= FEWEST_COUNTS_FOR_A_TREND {
        plots.push(serial);
        remark = "A serial fraction that stays level points to serial work; one that rises, to overheads.";
    }
    Some(parallel.chart(
        "efficiency",
        "efficiency by threads",
        remark,
        plots,
        parallel.guide_keys(),
    ))
}

/// Only where threads change some engine's tree.
pub(super) fn overhead(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let axis = Axis::linear("Nodes over its own nodes on 1 thread", Unit::Ratio);
    let mut plot = parallel.plot(axis, one, |scaling| scaling.overhead);
    plot.series
        .iter()
        .flat_map(|series| &series.points)
        .find(|(_, overhead)| overhead.value != 1.0)?;
    plot.guides.push((
        Dash::Dashed,
        vec![(1.0, 1.0), (parallel.most_threads as f64, 1.0)],
    ));
    let keys = vec![(Key::Line(Dash::Dashed), "no overhead".to_owned())];
    let remark = "Threads search nodes that one thread would have cut off. Lower is better.";
    Some(parallel.chart(
        "overhead",
        "search overhead by threads",
        remark,
        vec![plot],
        keys,
    ))
}

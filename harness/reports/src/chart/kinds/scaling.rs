//! Speed-up, efficiency, serial fraction and search overhead against threads.

use searchbench_results::record::Status;
use searchbench_results::stats::Estimate;
use searchbench_results::summary::{Entrant, Focus, Scaling};
use searchbench_results::units::Unit;
use searchbench_results::wording::{outcome, terms};

use super::subject::{IDEAL, Subject, capitalised, thinned};
use crate::chart::Chart;
use crate::chart::draw::{Axis, Body, Dash, Failure, Key, Plot};

/// The most thread counts along the axis.
const MOST_STEPS: usize = 32;

/// The serial fraction is read as a trend, and two thread counts give only one noisy point of it.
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
        let mut scalings = subject.benchmark.cases.iter().flat_map(|it| &it.scaling);
        scalings.find_map(|it| it.over_best_serial.or(it.speedup))?;
        let parallel = (subject.engines.iter()).filter(|own| own.iter().any(|it| it.threads > 1));
        let engines = Vec::from_iter(parallel.map(|entrants| thinned(entrants, MOST_STEPS)));
        Some(Self {
            subject,
            focus: subject.benchmark.parallel_focus(),
            most_threads: engines.iter().flatten().map(|it| it.threads).max()?,
            engines,
        })
    }

    /// Doubling thread counts crowd the left of a linear axis.
    fn is_wide(&self) -> bool {
        self.most_threads > 8
    }

    fn ratio_axis(&self, title: &str) -> Axis {
        match self.is_wide() {
            true => Axis::log(title, Unit::Ratio),
            false => Axis::linear(title, Unit::Ratio),
        }
    }

    /// A line for each engine, of its `figure` on several threads and of `alone` on one.
    fn plot(
        &self,
        y: Axis,
        alone: impl Fn(Entrant) -> Option<Estimate>,
        figure: fn(&Scaling) -> Option<Estimate>,
    ) -> Plot {
        let (subject, instances) = (self.subject, &self.focus.instances);
        let x = Axis::steps("Threads", self.is_wide()).reaching([1.0, self.most_threads as f64]);
        let mut plot = Plot::new(x, y);
        for entrants in &self.engines {
            let (style, mut points) = (subject.style(entrants[0]), Vec::new());
            for &entrant in entrants {
                let x = entrant.threads as f64;
                if subject.benchmark.was_wrong(entrant) {
                    let what = outcome(Status::Wrong);
                    plot.failures.push(Failure { what, x, style });
                } else if subject.benchmark.shortfall(entrant, instances).is_some() {
                    (plot.failures).extend(subject.failures(entrant, instances, x));
                } else {
                    let y = match subject.benchmark.scaling(instances, entrant) {
                        Some(scaling) => figure(&scaling),
                        None => alone(entrant),
                    };
                    points.extend(y.map(|y| (x, y)));
                }
            }
            plot.add(style, Some(Dash::Solid), points);
        }
        plot.shade_from = subject.shade_from();
        plot
    }

    /// Adds the ideal line and the machine's ceiling, where `height` turns a speed-up into a figure.
    fn with_guides(&self, mut plot: Plot, height: fn(f64, f64) -> f64) -> Plot {
        plot.guide([1.0, self.most_threads as f64].map(|x| (x, height(x, x))));
        let ceilings = self.subject.benchmark.ceilings.range(..=self.most_threads);
        let mut line = vec![(1.0, 1.0)];
        line.extend(ceilings.map(|(&x, gain)| (x as f64, height(gain.value, x as f64))));
        plot.guides.push((Dash::Dotted, line));
        plot
    }

    fn guide_keys(&self) -> Vec<(Key, &'static str)> {
        match self.subject.benchmark.ceilings.is_empty() {
            true => vec![IDEAL],
            false => vec![IDEAL, (Key::Line(Dash::Dotted), "the machine's ceiling")],
        }
    }

    /// Completes a chart: its subtitle ends in the `remark`, and its legend has each engine with its
    /// `aside`, and then the `keys`.
    fn finish(
        &self,
        chart: Chart,
        remark: &str,
        aside: impl Fn(Entrant) -> Option<String>,
        keys: Vec<(Key, &str)>,
    ) -> Chart {
        let subject = self.subject;
        let engine = |own: &Vec<Entrant>| subject.key(own[0], Dash::Solid, aside(own[0]));
        let scope = capitalised(&subject.benchmark.caption(&self.focus));
        let has_ceiling = keys.iter().any(|it| it.0 == Key::Line(Dash::Dotted));
        (chart.subtitle(format!("{scope}. {remark}")))
            .keys(self.engines.iter().map(engine))
            .keys(keys)
            .keys(subject.shade_key())
            .naming(has_ceiling.then_some(terms::CEILING))
    }
}

fn one(_: Entrant) -> Option<Estimate> {
    Some(Estimate::exact(1.0))
}

pub(super) fn speedup(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let axis = parallel.ratio_axis("Speed-up over itself on 1 thread");
    let own = parallel.plot(axis, one, |scaling| scaling.speedup);
    let mut plots = vec![parallel.with_guides(own, |speedup, _| speedup)];
    let (benchmark, instances) = (subject.benchmark, &parallel.focus.instances);
    // For an engine that is itself the best serial one, the second panel would repeat the first.
    let repeats = |name| {
        (parallel.engines.iter()).all(|it| Some(benchmark.engine(it[0]).plain_name()) == name)
    };
    let best = benchmark.best_serial(instances).filter(|it| !repeats(it.0));
    if let Some((name, time)) = best {
        let name = name.unwrap_or("chosen for each instance");
        let time = Unit::Seconds.show(time);
        let title = format!("Speed-up over the best serial engine, {name} at {time}");
        let alone = |entrant| benchmark.speed_over_best_serial(instances, entrant);
        let mut plot = parallel.plot(parallel.ratio_axis(&title), alone, |it| it.over_best_serial);
        plot.guides.push(plots[0].guides[0].clone());
        plots.push(plot);
    }
    let chart = (subject.chart("speedup", "speed-up by threads", Body::Plots(plots)))
        .naming([terms::SPEEDUP])
        .naming(best.map(|_| terms::BEST_SERIAL));
    let remark = "Higher is better. The legend has each engine's time on 1 thread.";
    let alone = |it: Entrant| {
        Some(Unit::Seconds.show(benchmark.time(instances, benchmark.alone(it))?.value))
    };
    Some(parallel.finish(chart, remark, alone, parallel.guide_keys()))
}

pub(super) fn efficiency(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let title = "Serial fraction that this implies (Karp-Flatt)";
    let axis = Axis::linear(title, Unit::Share).reaching([0.1]);
    let serial = parallel.plot(axis, |_| None, Scaling::serial_fraction);
    let points = serial.series.iter().map(|series| series.points.len()).max();
    let counts = 1 + points.filter(|&points| points > 0)?;
    let axis = Axis::linear("Efficiency: speed-up over threads", Unit::Share);
    let efficiency = parallel.plot(axis, one, Scaling::efficiency);
    let mut plots = vec![parallel.with_guides(efficiency, |speedup, threads| speedup / threads)];
    let mut remark = "Higher is better.";
    if counts >= FEWEST_COUNTS_FOR_A_TREND {
        plots.push(serial);
        remark = "A serial fraction that stays level points to serial work; one that rises, to overheads.";
    }
    let chart = subject.chart("efficiency", "efficiency by threads", Body::Plots(plots));
    let chart = chart.naming([terms::SPEEDUP, terms::EFFICIENCY]);
    Some(parallel.finish(chart, remark, |_| None, parallel.guide_keys()))
}

/// Only where threads change some engine's tree.
pub(super) fn overhead(subject: &Subject) -> Option<Chart> {
    let parallel = Parallel::new(subject)?;
    let axis = Axis::linear("Nodes over its own nodes on 1 thread", Unit::Ratio);
    let mut plot = parallel.plot(axis, one, |scaling| scaling.overhead);
    let mut points = plot.series.iter().flat_map(|series| &series.points);
    points.find(|(_, overhead)| overhead.value != 1.0)?;
    plot.guide([(1.0, 1.0), (parallel.most_threads as f64, 1.0)]);
    let body = Body::Plots(vec![plot]);
    let chart = subject.chart("overhead", "search overhead by threads", body);
    let keys = vec![(Key::Line(Dash::Dashed), "no overhead")];
    let remark = "Threads search nodes that one thread would have cut off. Lower is better.";
    Some(parallel.finish(chart, remark, |_| None, keys))
}

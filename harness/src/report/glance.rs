//! A benchmark at a glance: a bar for each engine, the winner's margin, and what limits its scaling.

use crate::stats::Relation;
use crate::summary::{Benchmark, Entrant, Focus, Losses, Sharing, Standing};
use crate::units::{Unit, counted};
use crate::wording::cause;

/// The most bars of one benchmark.
const MOST_BARS: usize = 16;

/// What the terminal and the page's summary show of a benchmark.
#[derive(Clone, Debug)]
pub(super) struct Glance {
    pub(super) benchmark: String,
    /// The instances that the figures cover.
    pub(super) scope: String,
    /// What speeds are taken against, if any engine finished.
    pub(super) reference: Option<String>,
    /// The fastest first.
    pub(super) bars: Vec<Bar>,
    /// How many more bars there would be.
    pub(super) left_out: usize,
    pub(super) winner: Option<Winner>,
    /// The largest loss of the fastest engine that ran on several workers.
    pub(super) limit: Option<Remarked>,
}

/// An engine on some number of threads.
#[derive(Clone, Debug)]
pub(super) struct Bar {
    pub(super) name: String,
    pub(super) time: String,
    /// Its speed as a share of the highest. An engine without a rank has none.
    pub(super) length: Option<f64>,
    pub(super) speed: String,
    pub(super) notes: String,
}

#[derive(Clone, Debug)]
pub(super) struct Winner {
    pub(super) name: String,
    pub(super) time: String,
    /// Its speed against the next best engine, if there is one.
    pub(super) margin: Option<Remarked>,
}

/// A few words, and the small print that goes with them.
#[derive(Clone, Debug, Default)]
pub(super) struct Remarked {
    pub(super) text: String,
    pub(super) remark: String,
}

impl Glance {
    pub(super) fn of(benchmark: &Benchmark) -> Self {
        let focus = benchmark.focus();
        let rivals = benchmark.rivals(&focus);
        let bar = |standing| bar(benchmark, &focus, standing, &rivals);
        Self {
            benchmark: benchmark.info.name.clone(),
            scope: benchmark.caption(&focus),
            reference: (benchmark.has_baseline()).then(|| benchmark.name(focus.reference)),
            bars: rivals.iter().take(MOST_BARS).map(bar).collect(),
            left_out: rivals.len().saturating_sub(MOST_BARS),
            winner: winner(benchmark, &focus, &rivals),
            limit: limit(benchmark, &rivals),
        }
    }
}

fn speed(standing: &Standing) -> Option<f64> {
    Some(standing.rank.and(standing.result)?.speed.value)
}

fn time(benchmark: &Benchmark, focus: &Focus, entrant: Entrant) -> String {
    let mean = benchmark.mean(&focus.instances, entrant, |case| case.seconds);
    mean.map_or_else(String::new, |mean| Unit::Seconds.show(mean.value))
}

fn bar(benchmark: &Benchmark, focus: &Focus, standing: &Standing, rivals: &[Standing]) -> Bar {
    let entrant = standing.entrant;
    let fastest = rivals.first().and_then(speed).unwrap_or(1.0);
    // An engine may share the lead only with itself on other threads, which have no bar.
    let is_shared = standing.leads() && rivals.iter().filter(|it| it.leads()).count() > 1;
    let lead = standing.rank.filter(|_| is_shared);
    let lead = lead.and_then(|rank| match rank.sharing {
        Sharing::Alone => None,
        Sharing::Tied => Some("tied"),
        Sharing::Undecided => Some("undecided"),
    });
    let speedup = benchmark
        .scaling(&focus.instances, entrant)
        .and_then(|it| it.speedup);
    let speedup = speedup.filter(|_| entrant.serial() != focus.reference);
    let notes: Vec<String> = (benchmark.shortfall(entrant, &focus.instances).into_iter())
        .chain(
            lead.into_iter()
                .chain(benchmark.caveats(entrant))
                .map(str::to_owned),
        )
        .chain(speedup.map(|it| format!("speed-up {}", Unit::Ratio.show(it.value))))
        .collect();
    let result = standing.rank.and(standing.result);
    Bar {
        name: benchmark.name(entrant),
        time: time(benchmark, focus, entrant),
        length: speed(standing).map(|speed| (speed / fastest).min(1.0)),
        speed: result.map_or_else(String::new, |it| Unit::Ratio.show_estimate(it.speed)),
        notes: notes.join(", "),
    }
}

fn winner(benchmark: &Benchmark, focus: &Focus, rivals: &[Standing]) -> Option<Winner> {
    let mut ranked = rivals.iter().filter(|it| it.rank.is_some());
    let first = ranked.next()?.entrant;
    let margin = ranked.next().and_then(|second| {
        let result = benchmark.versus(first, second.entrant, &focus.instances)?;
        let relation = match result.relation() {
            Relation::Faster => "over",
            Relation::Tied => "tied with",
            Relation::Slower | Relation::Undecided => "undecided against",
        };
        let rival = match second.entrant.engine == first.engine {
            true => format!("itself on {}", counted(second.entrant.threads, "thread")),
            false => benchmark.qualified_name(second.entrant),
        };
        Some(Remarked {
            text: Unit::Ratio.show_estimate(result.speed),
            remark: format!("{relation} {rival}"),
        })
    });
    Some(Winner {
        name: benchmark.qualified_name(first),
        time: time(benchmark, focus, first),
        margin,
    })
}

/// Measured where threads ran, and otherwise simulated. Losses grow with the workers, so it is taken
/// on the most that the engine had.
fn limit(benchmark: &Benchmark, rivals: &[Standing]) -> Option<Remarked> {
    let engines = || rivals.iter().map(|it| it.entrant.engine);
    let on_most = |entrants: &[Entrant], losses: &dyn Fn(Entrant) -> Option<Losses>| {
        engines().find_map(|engine| {
            let mut own = entrants
                .iter()
                .rev()
                .filter(|it| it.engine == engine && it.threads > 1);
            own.find_map(|&entrant| Some((entrant, losses(entrant)?)))
        })
    };
    let measured = || {
        let instances = benchmark.parallel_focus().instances;
        let entrants: Vec<Entrant> = benchmark.parallel_entrants().collect();
        let found = on_most(&entrants, &|it| benchmark.scaling(&instances, it)?.losses());
        found.zip(Some("thread"))
    };
    let simulated = || {
        let instances = benchmark.simulated_focus()?.instances;
        let losses = |it| Some(benchmark.simulated(&instances, it)?.losses);
        on_most(&benchmark.simulated_entrants(), &losses).zip(Some("simulated worker"))
    };
    let ((entrant, losses), worker) = measured().or_else(simulated)?;
    Some(Remarked {
        text: losses.largest().map_or_else(
            || "next to nothing".to_owned(),
            |(largest, share)| format!("{}, {}", cause(largest), Unit::Share.show(share)),
        ),
        remark: format!(
            "{} on {}",
            benchmark.engine(entrant).name,
            counted(entrant.threads, worker)
        ),
    })
}

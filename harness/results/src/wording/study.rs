//! What a study showed: who solved most, how sure that is, and who wins on which family.

use super::{Glance, Remarked, Term, at_most, failures, joined, terms};
use crate::record::Clock;
use crate::summary::{Benchmark, Placing, Score};
use crate::units::{Unit, counted, grouped};

/// A lead is clear if equals would show it less often than this.
const CLEAR: f64 = 0.05;
/// The most families or new values that are named.
const MOST_NAMED: usize = 8;

pub const VIRTUAL_BEST: &str = "virtual best";

/// As in `18 of 20`.
pub fn solved(score: &Score) -> String {
    format!("{} of {}", grouped(score.solved), grouped(score.instances))
}

/// A gap with three digits, since small ones matter.
pub fn gap(share: f64) -> String {
    format!("{}%", Unit::Plain.show(100.0 * share))
}

pub(super) fn findings(benchmark: &Benchmark) -> (Vec<String>, Vec<Term>) {
    let study = Study::new(benchmark);
    let sentences = [
        study.winner(),
        study.certainty(),
        study.families(),
        failures::disqualified(benchmark),
        failures::unranked(benchmark),
    ];
    let sentences = sentences.into_iter().flatten().chain(asides(benchmark));
    (sentences.collect(), vec![terms::SOLVED, terms::PAR2])
}

/// What a reader of any ranking must know: new best values, and figures that do not quite compare.
pub fn asides(benchmark: &Benchmark) -> Vec<String> {
    let news = benchmark.news().map(|it| {
        let (who, instance) = (benchmark.name(it.case.entrant()), &it.case.instance);
        let (value, known) = (it.value, it.best_known);
        format!(
            "New best: {who} found {value} on {instance}, where the best known value is {known}."
        )
    });
    let mut asides = at_most(MOST_NAMED, news);
    asides.extend(clocks(benchmark));
    asides.extend((!benchmark.ran_side_by_side()).then(|| {
        "The run was extended, so some cases did not run side by side. Their ratios are unpaired, with wider intervals, and a change in the machine's speed would bias them.".to_owned()
    }));
    asides
}

fn clocks(benchmark: &Benchmark) -> Option<String> {
    if benchmark.info.clock == Some(Clock::Cpu) {
        return Some("Times are CPU times, by the harness's clock.".to_owned());
    }
    let cases = benchmark
        .cases
        .iter()
        .filter(|it| benchmark.reports_own_time(it));
    let who = failures::engines_of(cases).filter(|_| benchmark.info.engines.len() > 1)?;
    Some(format!(
        "The times of {who} are self-reported, and may be CPU time where others are wall time. To time all alike, set “clock” in the suite."
    ))
}

pub(super) fn glance(benchmark: &Benchmark) -> Glance {
    let study = Study::new(benchmark);
    let leader = study.ranked.first();
    let margin = study.rivals().map(|(first, second)| {
        let rival = benchmark.name(second.entrant);
        Remarked(
            format!("{} solved", solved(&first.score)),
            format!("{} by {rival}", second.score.solved),
        )
    });
    Glance {
        benchmark: benchmark.info.name.clone(),
        scope: study.scope(),
        winner: leader.map(|it| {
            [
                benchmark.qualified_name(it.entrant),
                format!("PAR-2 {}", Unit::Seconds.show(it.score.par2)),
            ]
        }),
        margin,
        terms: vec![terms::SOLVED, terms::PAR2],
        ..Glance::default()
    }
}

struct Study<'a> {
    benchmark: &'a Benchmark,
    instances: Vec<usize>,
    /// Those who have a rank, the best first.
    ranked: Vec<Placing>,
}

impl<'a> Study<'a> {
    fn new(benchmark: &'a Benchmark) -> Self {
        Self::on(benchmark, benchmark.instances())
    }

    fn on(benchmark: &'a Benchmark, instances: Vec<usize>) -> Self {
        let mut ranked = benchmark.placings(&instances);
        ranked.retain(|it| it.rank.is_some());
        Self {
            benchmark,
            instances,
            ranked,
        }
    }

    fn scope(&self) -> String {
        let limit = Unit::Seconds.tick(self.benchmark.limit());
        format!(
            "{}, limit {limit}",
            counted(self.instances.len(), "instance")
        )
    }

    fn rivals(&self) -> Option<(&Placing, &Placing)> {
        self.ranked.first().zip(self.ranked.get(1))
    }

    fn winner(&self) -> Option<String> {
        let first = self.ranked.first()?;
        let (name, score) = (self.benchmark.name(first.entrant), &first.score);
        let (count, par2) = (solved(score), Unit::Seconds.show(score.par2));
        let second = self.ranked.get(1);
        let lead = match (second, score.mean_gap.filter(|&it| it < 1.0)) {
            (Some(second), _) if second.score.solved < score.solved => {
                format!("{name} solved the most, {count}, with a PAR-2 of {par2}")
            }
            (None, _) if score.solved > 0 => {
                format!("{name} solved {count}, with a PAR-2 of {par2}")
            }
            _ if score.solved > 0 => {
                format!("{name} solved as many as any, {count}, with the lowest PAR-2, {par2}")
            }
            (_, Some(share)) => {
                format!(
                    "nothing was proved, and {name} came closest, with a mean gap of {}",
                    gap(share)
                )
            }
            _ => "nothing was solved".to_owned(),
        };
        let best = self.benchmark.virtual_best(&self.instances);
        let more = (best.solved > score.solved)
            .then(|| format!("The {VIRTUAL_BEST} solves {}.", best.solved));
        let opening = format!(
            "On {} ({}), {lead}.",
            self.benchmark.info.name,
            self.scope()
        );
        Some(joined([Some(opening), more], " "))
    }

    /// Whether the leader is ahead of the runner-up on more instances than chance would give.
    fn is_clear(&self) -> bool {
        self.rivals().is_some_and(|(first, second)| {
            let duel = self
                .benchmark
                .duel(first.entrant, second.entrant, &self.instances);
            duel.better > duel.worse && duel.chance() < CLEAR
        })
    }

    fn certainty(&self) -> Option<String> {
        let (first, second) = self.rivals()?;
        let duel = self
            .benchmark
            .duel(first.entrant, second.entrant, &self.instances);
        let verdict = match (self.is_clear(), duel.chance() < CLEAR) {
            (true, _) => "so its lead is clear",
            (false, true) => "so its lead rests on a few of them",
            (false, false) => "which could be chance",
        };
        let chance = match duel.chance() {
            ..0.001 => "p < 0.001".to_owned(),
            chance => format!("p = {chance:.3}"),
        };
        let [name, rival] = [first, second].map(|it| self.benchmark.name(it.entrant));
        (duel.better + duel.worse > 0).then(|| {
            format!(
                "{name} did better than {rival} on {} and worse on {}, {verdict} (sign test, {chance}).",
                counted(duel.better, "instance"),
                duel.worse
            )
        })
    }

    fn families(&self) -> Option<String> {
        let families = self.benchmark.families();
        let winner = |(family, instances): &(&str, Vec<usize>)| {
            let study = Self::on(self.benchmark, instances.clone());
            let who = match study.rivals()? {
                (_, second) if second.rank == Some(1) => "a tie".to_owned(),
                (first, _) => {
                    let doubt = if study.is_clear() {
                        "clearly"
                    } else {
                        "not clearly"
                    };
                    format!(
                        "{} ({} solved, {doubt} ahead)",
                        self.benchmark.name(first.entrant),
                        solved(&first.score)
                    )
                }
            };
            Some(format!("{family}, {who}"))
        };
        let winners = Vec::from_iter(families.iter().take(MOST_NAMED).filter_map(winner));
        let more = if families.len() > MOST_NAMED {
            "; standings.csv has the others"
        } else {
            ""
        };
        (winners.len() > 1).then(|| format!("The first by family: {}{more}.", winners.join("; ")))
    }
}

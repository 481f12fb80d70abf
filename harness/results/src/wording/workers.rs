//! What threads and simulated workers gained, and why no more.

use super::speaker::Speaker;
use super::{joined, terms};
use crate::stats::Relation;
use crate::summary::{Cause, Entrant, Losses, Question, best_on_most_threads};
use crate::units::{Unit, counted};

/// The most engines beside the best whose scaling is explained. The tables have them all.
const MOST_OTHERS: usize = 8;

impl Speaker<'_> {
    pub(super) fn on_workers(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.speedup());
        let focus = self.benchmark.parallel_focus();
        if let Some((best, _)) = self.benchmark.best_speedup(&focus) {
            let losses = |it| Some((it, self.benchmark.scaling(&focus.instances, it)?.losses()?));
            let each = self.benchmark.parallel_entrants().filter_map(losses);
            sentences.extend(self.others(best, each.collect(), "thread"));
        }
        sentences.extend(self.weak());
        sentences.extend(self.simulated());
        sentences
    }

    /// In a study of scaling, how each engine but the `best` fares on its most workers.
    fn others(&self, best: Entrant, each: Vec<(Entrant, Losses)>, worker: &str) -> Vec<String> {
        // A ranking on one or two threads does not ask how its losers scale.
        let is_asked = self.benchmark.question() != Question::Ranking
            || each.iter().any(|it| it.0.threads > 2);
        let engines = each.chunk_by(|a, b| a.0.engine == b.0.engine);
        let most = engines
            .filter_map(<[_]>::last)
            .filter(|(it, _)| is_asked && it.threads > 1 && *it != best);
        let sentence = |&(entrant, losses): &(Entrant, Losses)| {
            format!(
                "On {}, {} has {} its speed on one. {}",
                counted(entrant.threads, worker),
                self.benchmark.engine(entrant).name,
                Unit::Ratio.show(losses.useful * entrant.threads as f64),
                self.loss(losses),
            )
        };
        most.take(MOST_OTHERS).map(sentence).collect()
    }

    /// The best measured speed-up, and the largest cause of its loss.
    fn speedup(&self) -> Option<String> {
        let focus = self.benchmark.parallel_focus();
        let (entrant, step) = self.benchmark.best_speedup(&focus)?;
        let scaling = self.benchmark.scaling(&focus.instances, entrant)?;
        // The headline has named its instances, and has the winner's speed against the baseline.
        let is_same_scope = focus.instances == self.focus.instances;
        let is_told = is_same_scope
            && self.rivals[0].entrant == entrant
            && self.focus.reference == self.benchmark.alone(entrant);
        let scope = match is_same_scope {
            true => String::new(),
            false => format!(" ({})", self.benchmark.scope(&focus)),
        };
        let (name, speedup) = (self.name(entrant), self.show(Unit::Ratio, step.speed));
        let at_best = |opening| {
            format!("{opening}{scope}: at best, {name} has {speedup} its speed on one thread.")
        };
        let gain = || {
            let share = scaling.of_ceiling().map(|it| self.show(Unit::Share, it));
            let share =
                share.map(|it| self.using(terms::CEILING, it + " of the machine's ceiling"));
            match share {
                Some(share) if is_told => format!("The speed-up of {name} is {share}."),
                None if is_told => format!("The highest speed-up is that of {name}."),
                Some(share) => {
                    format!("The highest speed-up{scope} is {speedup} for {name}, {share}.")
                }
                None => format!("The highest speed-up{scope} is {speedup} for {name}."),
            }
        };
        let sentence = match step.relation() {
            Relation::Faster => self.using(terms::SPEEDUP, gain()),
            Relation::Slower => at_best("Threads bring a slowdown"),
            Relation::Tied => at_best("Threads gain nothing"),
            Relation::Undecided => self.using(
                terms::UNDECIDED,
                at_best("Whether threads gain anything is undecided"),
            ),
        };
        let loss = scaling.losses().map(|it| self.loss(it));
        Some(joined([Some(sentence), loss], " "))
    }

    /// The best speed-up on the most simulated workers comes first.
    pub(super) fn simulated(&self) -> Vec<String> {
        let Some(focus) = self.benchmark.simulated_focus() else {
            return Vec::new();
        };
        let benchmark = self.benchmark;
        let entrants = benchmark.simulated_entrants().into_iter();
        let each = entrants.filter_map(|it| Some((it, benchmark.simulated(&focus.instances, it)?)));
        let each = Vec::from_iter(each);
        let Some((entrant, best)) = best_on_most_threads(each.iter().copied(), |it| it.speedup)
        else {
            return Vec::new();
        };
        let workers = counted(entrant.threads, "simulated worker");
        let machines = (benchmark.info.network)
            .map(|it| format!(" in {}", counted(it.machines(entrant.threads), "machine")));
        let first = format!(
            "On {}{} ({}), which is no measurement, the highest speed-up is {} for {}. {}",
            self.using(terms::SIMULATED_WORKERS, workers),
            machines.unwrap_or_default(),
            benchmark.total(&focus),
            self.using(terms::SPEEDUP, Unit::Ratio.show(best.speedup)),
            benchmark.engine(entrant).name,
            self.loss(best.losses),
        );
        let each = each.iter().map(|(entrant, it)| (*entrant, it.losses));
        [
            vec![first],
            self.others(entrant, each.collect(), "simulated worker"),
        ]
        .concat()
    }

    /// The best efficiency on the most threads, where the work grows with them.
    fn weak(&self) -> Option<String> {
        let entrants = (self.benchmark.entrants()).filter(|_| self.benchmark.is_weak());
        let each = entrants.filter_map(|it| Some((it, self.benchmark.weak_step(it)?.efficiency?)));
        let (entrant, efficiency) = best_on_most_threads(each, |it| it.value)?;
        Some(format!(
            "As the work grows with the threads, the highest efficiency on the most is {}, for {}.",
            self.using(terms::EFFICIENCY, self.show(Unit::Share, efficiency)),
            self.name(entrant),
        ))
    }

    fn loss(&self, losses: Losses) -> String {
        if let Some(cause) = losses.largest_gain() {
            let reason = match cause {
                Cause::ExtraNodes => "together they search fewer nodes than one does alone",
                _ => "each node takes less time, as when they have more cache between them",
            };
            return format!("It gains more than its workers, since {reason}.");
        }
        match self.largest_loss(losses) {
            Some((cause, share)) => {
                format!("Its largest loss is {cause}, at {share} of the workers' time.")
            }
            None => "It loses next to nothing.".to_owned(),
        }
    }
}

//! What threads and simulated workers were worth, and what limits them.

use crate::stats::Relation;
use crate::summary::{Benchmark, Entrant, HeadToHead, Losses};
use crate::units::{Unit, counted};
use crate::wording::cause;

/// The best measured speed-up, and the largest cause of its loss. `is_told` says whether the
/// headline has given an entrant's speed against itself on one thread already.
pub(super) fn measured(benchmark: &Benchmark, is_told: impl Fn(Entrant) -> bool) -> Option<String> {
    let focus = benchmark.parallel_focus();
    let candidates = benchmark.parallel_entrants().filter_map(|entrant| {
        let scaling = benchmark.scaling(&focus.instances, entrant)?;
        let (_, step) = benchmark.step(entrant, &focus.instances)?;
        Some((entrant, scaling, step))
    });
    let (entrant, scaling, step) = candidates.max_by(|(.., a), (.., b)| {
        let gains = |step: &HeadToHead| step.relation() == Relation::Faster;
        (gains(a).cmp(&gains(b))).then(a.speed.value.total_cmp(&b.speed.value))
    })?;
    let name = benchmark.qualified_name(entrant);
    // The headline has said which instances the findings are about.
    let scope = match focus.instances == benchmark.focus().instances {
        true => String::new(),
        false => format!(" ({})", benchmark.scope(&focus)),
    };
    let speedup = Unit::Ratio.show_estimate(step.speed);
    let at_best = |opening: &str| {
        format!("{opening}{scope}: at best, {name} has {speedup} its speed on one thread.")
    };
    let share = scaling.of_ceiling().map(|it| Unit::Share.show_estimate(it));
    let sentence = match (step.relation(), share) {
        (Relation::Faster, Some(share)) if is_told(entrant) => {
            format!("The speed-up of {name} is {share} of the machine's ceiling.")
        }
        (Relation::Faster, None) if is_told(entrant) => {
            format!("The highest speed-up is that of {name}.")
        }
        (Relation::Faster, share) => {
            let share = share.map(|share| format!(", {share} of the machine's ceiling"));
            let share = share.unwrap_or_default();
            format!("The highest speed-up{scope} is {speedup} for {name}{share}.")
        }
        (Relation::Slower, _) => at_best("Threads bring a slowdown"),
        (Relation::Tied, _) => at_best("Threads gain nothing"),
        (Relation::Undecided, _) => at_best("Whether threads gain anything is undecided"),
    };
    Some(sentence + &scaling.losses().map(largest_loss).unwrap_or_default())
}

/// The best speed-up on the most simulated workers, and the largest cause of its loss.
pub(super) fn simulated(benchmark: &Benchmark) -> Option<String> {
    let focus = benchmark.simulated_focus()?;
    let entrants = benchmark.simulated_entrants().into_iter();
    let each = entrants.filter_map(|it| Some((it, benchmark.simulated(&focus.instances, it)?)));
    let (entrant, best) = each
        .max_by(|a, b| (a.0.threads.cmp(&b.0.threads)).then(a.1.speedup.total_cmp(&b.1.speedup)))
        .filter(|(entrant, _)| entrant.threads > 1)?;
    Some(format!(
        "On {} ({}), which is no measurement, the highest speed-up is {} for {}.{}",
        counted(entrant.threads, "simulated worker"),
        benchmark.total(&focus),
        Unit::Ratio.show(best.speedup),
        benchmark.engine(entrant).name,
        largest_loss(best.losses),
    ))
}

/// The best efficiency on the most threads, where the work grows with them.
pub(super) fn weak(benchmark: &Benchmark) -> Option<String> {
    let entrants = benchmark
        .parallel_entrants()
        .filter(|_| benchmark.is_weak());
    let each = entrants.filter_map(|it| Some((it, benchmark.weak_step(it)?.efficiency?)));
    let (entrant, efficiency) =
        each.max_by(|a, b| (a.0.threads.cmp(&b.0.threads)).then(a.1.value.total_cmp(&b.1.value)))?;
    Some(format!(
        "As the work grows with the threads, the highest efficiency on the most is {}, for {}.",
        Unit::Share.show_estimate(efficiency),
        benchmark.qualified_name(entrant),
    ))
}

/// A sentence, after a space.
fn largest_loss(losses: Losses) -> String {
    match losses.largest() {
        Some((largest, share)) => format!(
            " Its largest loss is {}, at {} of the workers' time.",
            cause(largest),
            Unit::Share.show(share)
        ),
        None => " It loses next to nothing.".to_owned(),
    }
}

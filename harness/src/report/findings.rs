//! What a benchmark showed, in a few sentences.

use super::parallel_findings;
use crate::gate::{Judgement, Verdict};
use crate::record::Status;
use crate::stats::Relation;
use crate::summary::{Benchmark, CaseSummary, Entrant, Focus, Question, Sharing};
use crate::units::{Unit, counted, grouped};
use crate::wording::outcome;

/// Who won and by how much, and who failed.
pub(super) fn headline(benchmark: &Benchmark) -> String {
    let focus = benchmark.focus();
    let sentences = [
        winner(benchmark, &focus),
        benchmark.stand_in(&focus),
        disqualified(benchmark),
        failures(benchmark),
    ];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The headline, and what single ideas and threads were worth.
pub(crate) fn in_full(benchmark: &Benchmark) -> String {
    let sentences = [
        Some(headline(benchmark)),
        match benchmark.question() {
            Question::Ablation => largest_effect(benchmark),
            _ => largest_step(benchmark),
        },
        parallel_findings::measured(benchmark, |entrant| tells_speedup(benchmark, entrant)),
        parallel_findings::weak(benchmark),
        parallel_findings::simulated(benchmark),
    ];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn winner(benchmark: &Benchmark, focus: &Focus) -> Option<String> {
    let standings = benchmark.standings(focus);
    let ranked = standings
        .iter()
        .filter_map(|it| Some((it.entrant, it.rank?)));
    let ranked: Vec<_> = ranked.collect();
    let &(first, rank) = ranked.first()?;
    let place = format!("On {} ({})", benchmark.info.name, benchmark.caption(focus));
    let name = benchmark.qualified_name(first);
    let time = Unit::Seconds.show(seconds(benchmark, focus, first)?);
    let Some(&(second, _)) = ranked.get(1) else {
        return Some(format!("{place}, {name} takes {time}."));
    };
    let rivals = match ranked.iter().filter(|it| it.1.place == 1).count() {
        ..=2 => benchmark.qualified_name(second),
        leaders => format!("{} others", leaders - 1),
    };
    let lead = match rank.sharing {
        Sharing::Alone => format!("{name} is the fastest, at {time}"),
        Sharing::Tied => format!("{name} ties with {rivals} for the fastest, at {time}"),
        Sharing::Undecided => {
            format!("the lead is undecided between {name}, at {time}, and {rivals}")
        }
    };
    // A doubtful lead is followed by the ratio that is in doubt, and only then by the baseline's.
    let rival = (rank.sharing != Sharing::Alone || first == focus.reference).then_some(second);
    let reference = Some(focus.reference).filter(|&it| it != first && Some(it) != rival);
    let others = rival.into_iter().chain(reference);
    let ratios = others.filter_map(|other| paired_speed(benchmark, focus, first, other));
    Some(format!("{place}, {lead}.{}", ratios.collect::<String>()))
}

fn seconds(benchmark: &Benchmark, focus: &Focus, entrant: Entrant) -> Option<f64> {
    let mean = benchmark.mean(&focus.instances, entrant, |case| case.seconds);
    Some(mean?.value)
}

/// A sentence, after a space. The speed is the median of each round's ratio, so where that is not the
/// quotient of the two medians, the sentence gives both.
fn paired_speed(
    benchmark: &Benchmark,
    focus: &Focus,
    own: Entrant,
    other: Entrant,
) -> Option<String> {
    let speed = benchmark.versus(own, other, &focus.instances)?.speed;
    let time = seconds(benchmark, focus, other)?;
    let quotient = time / seconds(benchmark, focus, own)?;
    let aside = match (quotient / speed.value - 1.0).abs() > 0.01 {
        true => format!(
            " (the quotient of the medians is {})",
            Unit::Ratio.show(quotient)
        ),
        false => String::new(),
    };
    Some(format!(
        " {} takes {}{aside}; paired round by round, {} has {} its speed.",
        benchmark.qualified_name(other),
        Unit::Seconds.show(time),
        benchmark.name(own),
        Unit::Ratio.show_estimate(speed),
    ))
}

/// The engines that have right answers here, but lose their ranks to a wrong one.
fn disqualified(benchmark: &Benchmark) -> Option<String> {
    let cases = benchmark.cases.iter();
    let who = engines_of(cases.filter(|case| case.is_ok() && case.disqualified))?;
    Some(format!(
        "No rank on any instance, after a wrong answer: {who}."
    ))
}

/// A few names, or else their number.
fn engines_of<'a>(cases: impl Iterator<Item = &'a CaseSummary>) -> Option<String> {
    let mut engines: Vec<&str> = cases.map(|case| &*case.engine).collect();
    engines.sort_unstable();
    engines.dedup();
    match engines.len() {
        0 => None,
        1..=3 => Some(engines.join(", ")),
        many => Some(counted(many, "engine")),
    }
}

/// The cases that have no figures, counted by their cause.
pub(super) fn failures(benchmark: &Benchmark) -> Option<String> {
    let statuses = [
        Status::Wrong,
        Status::Crashed,
        Status::Oom,
        Status::Timeout,
        Status::Skipped,
    ];
    let phrases = statuses.into_iter().filter_map(|status| {
        let cases = || benchmark.cases.iter().filter(|case| case.status == status);
        let who = engines_of(cases())?;
        Some(format!(
            "{} in {} ({who})",
            outcome(status),
            grouped(cases().count())
        ))
    });
    let phrases = phrases.collect::<Vec<_>>().join("; ");
    let all = counted(benchmark.cases.len(), "case");
    (!phrases.is_empty()).then(|| {
        format!(
            "Not ranked, of the {all} of {}: {phrases}.",
            benchmark.info.name
        )
    })
}

fn largest_effect(benchmark: &Benchmark) -> Option<String> {
    let focus = benchmark.focus();
    let is_clear = |relation| matches!(relation, Relation::Faster | Relation::Slower);
    let mut effects = benchmark.effects(&focus).into_iter();
    let (variant, effect) = effects.find(|(_, effect)| is_clear(effect.relation()))?;
    Some(format!(
        "The largest clear effect is that of {}, which has {} the speed of {}.",
        benchmark.qualified_name(variant),
        Unit::Ratio.show_estimate(effect.speed),
        benchmark.engine(focus.reference).name,
    ))
}

fn largest_step(benchmark: &Benchmark) -> Option<String> {
    let focus = benchmark.focus();
    let steps = benchmark
        .entrants()
        .filter(|entrant| entrant.threads == 1)
        .filter_map(|entrant| {
            let (below, step) = benchmark.step(entrant, &focus.instances)?;
            (step.relation() == Relation::Faster).then_some((entrant, below, step.speed))
        });
    let steps: Vec<_> = steps.collect();
    let &(entrant, below, gain) = steps
        .iter()
        .max_by(|a, b| a.2.value.total_cmp(&b.2.value))
        .filter(|_| steps.len() > 1)?;
    Some(format!(
        "The largest single step is from {} to {}, worth {}.",
        benchmark.name(below),
        benchmark.qualified_name(entrant),
        Unit::Ratio.show_estimate(gain)
    ))
}

/// Whether the headline gives the entrant's speed against itself on one thread.
fn tells_speedup(benchmark: &Benchmark, entrant: Entrant) -> bool {
    let focus = benchmark.focus();
    let standings = benchmark.standings(&focus);
    let first = standings.iter().find(|standing| standing.rank.is_some());
    first.is_some_and(|first| first.entrant == entrant)
        && focus.reference == entrant.serial()
        && focus.instances == benchmark.parallel_focus().instances
}

/// How many of the suite's targets are met, if it has any.
pub(super) fn targets(judged: &[Judgement]) -> Option<String> {
    let count = |verdict| judged.iter().filter(|it| it.verdict == verdict).count();
    let (met, checks) = (count(Verdict::Pass), judged.len() - count(Verdict::Skipped));
    (checks > 0).then(|| {
        format!(
            "The suite's targets are met in {met} of {}.",
            counted(checks, "check")
        )
    })
}

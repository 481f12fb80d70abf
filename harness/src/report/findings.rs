//! What a benchmark showed, in a few sentences.

use super::parallel_findings;
use crate::gate::{Judgement, Verdict};
use crate::record::Status;
use crate::stats::Relation;
use crate::summary::{Benchmark, CaseSummary, Entrant, Focus, Question, Sharing, Standing};
use crate::units::{Unit, counted, grouped};
use crate::wording::outcome;

/// A ratio that is further than this share from the quotient of the medians would look like a mistake.
const NOTICEABLE_GAP: f64 = 0.05;

/// Who won and by how much, and who failed.
pub(super) fn headline(benchmark: &Benchmark) -> Vec<String> {
    let focus = benchmark.focus();
    let rivals = benchmark.rivals(&focus);
    let findings = [
        winner(benchmark, &focus, &rivals),
        margins(benchmark, &focus, &rivals),
        benchmark.stand_in(&focus),
        disqualified(benchmark),
        failures(benchmark),
    ];
    findings.into_iter().flatten().collect()
}

/// The headline, and what single ideas and threads were worth. Each finding is one item of a list.
pub(crate) fn in_full(benchmark: &Benchmark) -> Vec<String> {
    let findings = [
        match benchmark.question() {
            Question::Ablation => largest_effect(benchmark),
            _ => largest_step(benchmark),
        },
        parallel_findings::measured(benchmark, |entrant| tells_speedup(benchmark, entrant)),
        parallel_findings::weak(benchmark),
        parallel_findings::simulated(benchmark),
    ];
    let findings = findings.into_iter().flatten();
    headline(benchmark).into_iter().chain(findings).collect()
}

fn winner(benchmark: &Benchmark, focus: &Focus, rivals: &[Standing]) -> Option<String> {
    let leaders = Vec::from_iter(rivals.iter().filter(|it| it.leads()));
    let (first, others) = leaders.split_first()?;
    let name = benchmark.qualified_name(first.entrant);
    let time = Unit::Seconds.show(seconds(benchmark, focus, first.entrant)?);
    let company = match others {
        [] => None,
        [second] => Some(benchmark.qualified_name(second.entrant)),
        many => Some(format!("{} others", many.len())),
    };
    let has_runner_up = rivals.get(1).is_some_and(|it| it.rank.is_some());
    let lead = match (company, first.rank?.sharing) {
        (None, _) if !has_runner_up => format!("{name} takes {time}"),
        (None, Sharing::Alone) => format!("{name} is the fastest, at {time}"),
        (None, _) => format!(
            "{name} is the fastest, at {time}, though not clearly ahead of itself on other threads"
        ),
        (Some(company), Sharing::Tied) => {
            format!("{name} ties with {company} for the fastest, at {time}")
        }
        (Some(company), _) => {
            format!("the lead is undecided between {name}, at {time}, and {company}")
        }
    };
    let scope = benchmark.caption(focus);
    Some(format!("On {} ({scope}), {lead}.", benchmark.info.name))
}

/// The winner's speed against the baseline. A doubtful lead first gets the ratio that is in doubt.
fn margins(benchmark: &Benchmark, focus: &Focus, rivals: &[Standing]) -> Option<String> {
    let first = rivals.first().filter(|it| it.leads())?.entrant;
    let second = rivals.get(1).filter(|it| it.rank.is_some());
    let second = second.filter(|it| it.leads() || first == focus.reference);
    let second = second.map(|it| it.entrant);
    let reference = Some(focus.reference).filter(|&it| it != first && Some(it) != second);
    let others = second.into_iter().chain(reference);
    let speeds = Vec::from_iter(others.filter_map(|it| paired_speed(benchmark, focus, first, it)));
    (!speeds.is_empty()).then(|| {
        let name = benchmark.name(first);
        format!(
            "Paired round by round, {name} has {}.",
            speeds.join(", and ")
        )
    })
}

fn seconds(benchmark: &Benchmark, focus: &Focus, entrant: Entrant) -> Option<f64> {
    let mean = benchmark.mean(&focus.instances, entrant, |case| case.seconds);
    Some(mean?.value)
}

/// The speed is the median of each round's ratio. Where the two medians give another, both are told.
fn paired_speed(
    benchmark: &Benchmark,
    focus: &Focus,
    own: Entrant,
    other: Entrant,
) -> Option<String> {
    let speed = benchmark.versus(own, other, &focus.instances)?.speed;
    let quotient = seconds(benchmark, focus, other)? / seconds(benchmark, focus, own)?;
    let aside = match (quotient / speed.value - 1.0).abs() > NOTICEABLE_GAP {
        true => format!(" ({} by their medians)", Unit::Ratio.show(quotient)),
        false => String::new(),
    };
    Some(format!(
        "{} the speed of {}{aside}",
        Unit::Ratio.show_estimate(speed),
        benchmark.qualified_name(other),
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

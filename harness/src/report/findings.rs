//! What a benchmark showed, in a few sentences.

use crate::gate::{Judgement, Verdict};
use crate::record::Status;
use crate::stats::Relation;
use crate::summary::{Benchmark, CaseSummary, Entrant, Focus, HeadToHead, Sharing};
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
        largest_step(benchmark),
        best_scaling(benchmark),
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

fn failures(benchmark: &Benchmark) -> Option<String> {
    let statuses = [
        Status::Wrong,
        Status::Crashed,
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

fn best_scaling(benchmark: &Benchmark) -> Option<String> {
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
    let (name, scope) = (benchmark.qualified_name(entrant), benchmark.scope(&focus));
    let speedup = Unit::Ratio.show_estimate(step.speed);
    let opening = match step.relation() {
        Relation::Faster => {
            let share = scaling.of_ceiling().map(|it| Unit::Share.show_estimate(it));
            let share = share.map(|share| format!(", {share} of the machine's ceiling"));
            return Some(format!(
                "The highest speed-up ({scope}) is {speedup} for {name}{}.",
                share.unwrap_or_default()
            ));
        }
        Relation::Slower => "Threads bring a slowdown",
        Relation::Tied => "Threads gain nothing",
        Relation::Undecided => "Whether threads gain anything is undecided",
    };
    Some(format!(
        "{opening} ({scope}): at best, {name} has {speedup} its speed on one thread."
    ))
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

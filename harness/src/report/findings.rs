//! What a benchmark showed, in a few sentences.

use crate::gate::{Finding, Verdict};
use crate::record::Status;
use crate::summary::{Benchmark, Standing, outcome};
use crate::units::{Unit, counted, grouped};

/// Who won and by how much, and who failed.
pub(super) fn headline(benchmark: &Benchmark) -> String {
    let sentences = [winner(benchmark), failures(benchmark)];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The headline, and what single ideas and threads were worth.
pub(super) fn in_full(benchmark: &Benchmark) -> String {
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

fn winner(benchmark: &Benchmark) -> Option<String> {
    let focus = benchmark.focus();
    let standings = benchmark.standings_on(&focus.instances);
    let leaders: Vec<&Standing> = standings
        .iter()
        .filter(|standing| standing.rank.is_some_and(|rank| rank.place == 1))
        .collect();
    let first = leaders.first()?;
    let time = |entrant| {
        Some(
            Unit::Seconds.show(
                benchmark
                    .mean(&focus.instances, entrant, |case| case.seconds)?
                    .value,
            ),
        )
    };
    let (place, name) = (
        format!("On {} ({})", benchmark.info.name, focus.caption),
        benchmark.qualified_name(first.entrant),
    );
    let runner_up = standings.get(1).filter(|standing| standing.rank.is_some());
    let Some(runner_up) = runner_up else {
        return Some(format!("{place}, {name} takes {}.", time(first.entrant)?));
    };
    let lead = match leaders.len() {
        1 => format!("{name} is the fastest"),
        2 => format!(
            "{name} ties with {} for the fastest",
            benchmark.qualified_name(runner_up.entrant)
        ),
        all => format!("{name} ties with {} others for the fastest", all - 1),
    };
    let other = if first.entrant == benchmark.baseline {
        runner_up.entrant
    } else {
        benchmark.baseline
    };
    let speed = benchmark
        .versus(first.entrant, other, &focus.instances)?
        .speed;
    Some(format!(
        "{place}, {lead}: {}, which is {} the speed of {} at {}.",
        time(first.entrant)?,
        Unit::Ratio.show_estimate(speed),
        benchmark.qualified_name(other),
        time(other)?,
    ))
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
        let mut engines: Vec<&str> = cases().map(|case| &*case.engine).collect();
        engines.sort_unstable();
        engines.dedup();
        let who = match engines.len() {
            0 => return None,
            1..=3 => engines.join(", "),
            many => counted(many, "engine"),
        };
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
            let (below, gain) = benchmark.step(entrant, &focus.instances)?;
            gain.against_one().is_gt().then_some((entrant, below, gain))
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
    let entrants = benchmark
        .parallel_entrants()
        .filter(|&entrant| !benchmark.was_wrong(entrant));
    let candidates = entrants.filter_map(|entrant| {
        let scaling = benchmark.scaling(&focus.instances, entrant)?;
        Some((entrant, scaling, scaling.speedup?))
    });
    let (entrant, scaling, speedup) = candidates.max_by(|a, b| a.2.value.total_cmp(&b.2.value))?;
    let of_ceiling = scaling
        .of_ceiling()
        .map(|share| format!(", {} of the machine's ceiling", Unit::Share.show(share)));
    Some(format!(
        "The highest speed-up is {} for {}{}.",
        Unit::Ratio.show_estimate(speedup),
        benchmark.qualified_name(entrant),
        of_ceiling.unwrap_or_default(),
    ))
}

/// How many of the suite's targets are met, if it has any.
pub(super) fn targets(judged: &[Finding]) -> Option<String> {
    let met = judged
        .iter()
        .filter(|finding| finding.verdict == Verdict::Pass)
        .count();
    (!judged.is_empty()).then(|| {
        format!(
            "The suite's targets are met in {met} of {}.",
            counted(judged.len(), "check")
        )
    })
}

//! Reasons to distrust a run, each with what to do about it.

use super::at_most;
use crate::record::Checked;
use crate::stats::ENOUGH_SAMPLES;
use crate::summary::{CaseSummary, Metric, Summary};
use crate::units::{Unit, counted, grouped};

/// The most cases that one kind of warning names.
const MOST_NAMED: usize = 10;

/// A sentence or two for each thing that may make the figures unreliable.
pub fn warnings(summary: &Summary) -> Vec<String> {
    let checks = [
        debug_build,
        too_many_threads,
        few_samples,
        short_of_precision,
        noise,
        drift,
        unfinished,
        repeated_rounds,
        unlisted_names,
        lost_baseline,
        unchecked_answers,
    ];
    let found = checks.into_iter().filter_map(|check| check(summary));
    let notes = summary.run.notes.iter().cloned();
    let found = found.chain(idle_sweeps(summary));
    found.chain(about_programs(summary)).chain(notes).collect()
}

fn idle_sweeps(summary: &Summary) -> Vec<String> {
    let mut warnings = Vec::new();
    for benchmark in &summary.benchmarks {
        for sweep in benchmark.sweeps() {
            for (place, parameter) in sweep.parameters.iter().enumerate() {
                warnings.extend(sweep.idle_values(place).iter().map(|values| {
                    format!(
                        "In {}, {}={} made no difference to {}: its nodes were the same, and its times not clearly apart. If it is a cap, the instances may never reach it; try larger instances or other values.",
                        benchmark.info.name,
                        parameter.name,
                        values.join("|"),
                        sweep.name,
                    )
                }));
            }
        }
    }
    at_most(MOST_NAMED, warnings.into_iter())
}

/// The warnings about outside programs, which a check gives too.
pub fn about_programs(summary: &Summary) -> Vec<String> {
    let understated = first_of_each_engine(summary.understated_cases()).filter_map(|case| {
        let (reported, process) = (case.seconds?.value, case.figure(Metric::Process)?);
        Some(format!(
            "The reported time is far shorter than the process's for {}: it reports {}, but ran for {}, which is {} times as long. Check its unit and what it times; if it repeats its work, have it print `iterations`.",
            describe(case),
            Unit::Seconds.show(reported),
            Unit::Seconds.show(process),
            grouped((process / reported).round()),
        ))
    });
    let strays = first_of_each_engine(summary.cases().filter(|it| !it.stray_cpus.is_empty()));
    let strays = strays.map(|case| {
        format!(
            "A program left the CPUs that it was pinned to: {} moved to CPU {}, so it may have had more than its share. Turn off its own binding, as with `mpirun --bind-to none`.",
            describe(case),
            case.stray_cpus,
        )
    });
    let misread = first_of_each_engine(summary.cases().filter(|it| !it.warning.is_empty()));
    let misread = misread.map(|case| format!("In {}, {}.", describe(case), case.warning));
    at_most(MOST_NAMED, misread.chain(understated).chain(strays))
}

fn first_of_each_engine<'a>(
    cases: impl Iterator<Item = &'a CaseSummary>,
) -> impl Iterator<Item = &'a CaseSummary> {
    let mut cases = Vec::from_iter(cases);
    cases.sort_by_key(|case| &case.engine);
    cases.dedup_by_key(|case| &case.engine);
    cases.into_iter()
}

fn short_of_precision(summary: &Summary) -> Option<String> {
    let precision = summary.run.suite.precision?;
    let benchmarks = summary.benchmarks.iter();
    let figures = Vec::from_iter(benchmarks.flat_map(|it| it.imprecise_figures(precision)));
    let worst = figures
        .iter()
        .max_by(|a, b| a.margin.total_cmp(&b.margin))?;
    let margin = match worst.margin.is_finite() {
        true => format!("±{:.1}%", 100.0 * worst.margin),
        false => "too few rounds".to_owned(),
    };
    Some(format!(
        "{} fell short of the precision of {}, at worst {} ({margin}). `--resume` with a larger `--budget` goes on.",
        counted(figures.len(), "figure"),
        Unit::Share.tick(precision),
        describe(worst.case),
    ))
}

fn debug_build(summary: &Summary) -> Option<String> {
    (summary.run.build.profile == "debug").then(|| {
            "This is a debug build, whose times say little about a release. Build with `cargo build --release` and run again.".to_owned()
        })
}

fn too_many_threads(summary: &Summary) -> Option<String> {
    let threads = summary
        .benchmarks
        .iter()
        .flat_map(|it| it.entrants().map(|entrant| it.threads_per_rank(entrant)));
    let most = threads.max()?;
    summary.oversubscribes(most).then(|| {
            format!(
                "Some cases ran more threads than CPUs ({most} on {}), which measures the scheduler and not scaling. Use `--threads auto`, or a larger machine.",
                summary.run.machine.usable_cpus
            )
        })
}

fn few_samples(summary: &Summary) -> Option<String> {
    // A study draws its confidence from its many instances.
    let benchmarks = summary.benchmarks.iter().filter(|it| !it.is_study());
    let finished = benchmarks.flat_map(|it| &it.cases).filter(|it| it.is_ok());
    let consequence = match finished.map(|case| case.times.len()).min()? {
        1 => "only 1 sample, so they have no interval and their ranks may be chance".to_owned(),
        fewest @ 2..=3 => format!(
            "only {fewest} samples, so intervals are wide and real differences may stay undecided"
        ),
        _ => return None,
    };
    Some(format!(
        "Some cases have {consequence}. Use `--rounds {ENOUGH_SAMPLES}` or more."
    ))
}

fn noise(summary: &Summary) -> Option<String> {
    // Noise has done no harm to a case that is as precise as was asked.
    let mut noisy = Vec::from_iter(summary.noisy_cases());
    noisy.retain(|(case, _)| case.meets_precision != Some(true));
    let (worst, spread) = noisy.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let remedy = match summary.run.suite.precision {
        Some(_) => "",
        None => ", or add `--precision 5%` for more rounds until the ratios are that precise",
    };
    Some(format!(
        "Times are noisy in {} of {}; at worst, the middle half of the samples spans {} of the median ({}). Stop other programs{remedy}.",
        noisy.len(),
        counted(summary.finished().count(), "case"),
        Unit::Share.show(*spread),
        describe(worst),
    ))
}

fn drift(summary: &Summary) -> Option<String> {
    summary.drift().map(|shift| {
            format!(
                "Times drifted between rounds: the last took {} {} than the first. Ratios are paired by round and suffer least. Let the machine reach a steady temperature, stop other programs, and run again.",
                Unit::Share.show((shift - 1.0).abs()),
                if shift > 1.0 { "longer" } else { "less time" },
            )
        })
}

fn unfinished(summary: &Summary) -> Option<String> {
    let short = summary.unfinished_benchmark()?;
    Some(format!(
        "Some cases of {} have fewer than its {}. If the run was cut short, `searchbench run --resume` completes it.",
        short.info.name,
        counted(short.info.rounds as usize, "round"),
    ))
}

fn repeated_rounds(summary: &Summary) -> Option<String> {
    Some(format!(
        "A round appears twice for {}, and copied rows make intervals too narrow. Remove the copies, or keep each run in its own folder and name them all to `searchbench report`.",
        describe(summary.case_with_repeated_round()?),
    ))
}

fn unlisted_names(summary: &Summary) -> Option<String> {
    let (column, name) = summary.unlisted.first()?;
    Some(format!(
        "The samples have the {column} “{name}”, which run.json does not list. If a spreadsheet changed the name, restore it and keep that column as text.",
    ))
}

fn lost_baseline(summary: &Summary) -> Option<String> {
    summary.benchmarks.iter().filter(|it| !it.is_study()).find_map(|benchmark| {
        let wanted = &benchmark.info.relative_to;
        let used = &benchmark.engine(benchmark.baseline).name;
        let own = benchmark.cases.iter().find(|case| *case.engine == **wanted)?;
        let why = match own.disqualified {
            true => "gave a wrong answer",
            false => "finished nothing",
        };
        (wanted != used && benchmark.has_baseline()).then(|| {
            format!(
                "The baseline of {}, {wanted}, {why}, so ratios are against {used}. `--relative-to` names another.",
                benchmark.info.name
            )
        })
    })
}

fn unchecked_answers(summary: &Summary) -> Option<String> {
    let is_unchecked = |it: &&CaseSummary| it.checked == Checked::None && it.answer.is_some();
    let unchecked = || summary.finished().filter(is_unchecked);
    let first = unchecked().next()?;
    Some(format!(
        "Nothing confirms the answer of {}, such as {}. Give the known answers, or add an independent exact engine: the settings of one engine, and the strategies of one tree, do not confirm each other.",
        counted(unchecked().count(), "case"),
        describe(first),
    ))
}

fn describe(case: &CaseSummary) -> String {
    format!("{} {}, {}", case.benchmark, case.instance, entrant(case))
}

fn entrant(case: &CaseSummary) -> String {
    format!("{} on {}", case.engine, counted(case.threads, "thread"))
}

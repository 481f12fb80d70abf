//! `searchbench verify`.

use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use searchbench_kit::unknown_word;
use searchbench_measuring::measure::Processes;
use searchbench_measuring::runner::{AnyProblem, Runner, RunnerProblem};
use searchbench_measuring::suite::{self, Overrides, Suite};
use searchbench_measuring::verify::{FailureKind, Subject, Verification, verify};
use searchbench_results::filter::Filter;
use searchbench_results::names::without_parameters;
use searchbench_results::units::counted;

use super::exit::Exit;
use super::output::{self, note};

/// The most kinds of failure that are shown, and the most instances that each names.
const MOST_SHOWN: usize = 12;

/// Put an engine through the awkward cases, and show the smallest for each kind of failure
///
/// The tree of a tree's engine is also searched without pruning, to test its bounds and its undo.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  searchbench verify root-split:depth=2 --problem queens
  searchbench verify serial --problem tsp --instance 8
  searchbench verify mine --suite mine.toml")]
pub(super) struct Args {
    /// An engine from `searchbench list`, or an outside program in --suite
    #[arg(value_name = "NAME[:KEY=VALUE,...]")]
    engine: String,

    /// Only on this problem [default: on each that has the engine]
    #[arg(long)]
    problem: Option<String>,

    /// Take this instance in place of the awkward cases, spelled as for `solve`; may be repeated
    #[arg(
        long,
        value_name = "INSTANCE",
        requires = "problem",
        allow_negative_numbers = true
    )]
    instance: Vec<String>,

    /// The suite file that defines an outside program
    #[arg(long, value_name = "FILE")]
    suite: Option<String>,

    /// Take only cases whose name, such as queens/8/simd/t2, has this text or regular expression
    #[arg(long, value_name = "PATTERN")]
    filter: Option<String>,

    /// The time limit for one case
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = suite::parse_time)]
    timeout: Duration,
}

pub(super) fn run(args: &Args, runner: &Runner) -> Result<Exit> {
    let suite = match &args.suite {
        Some(name) => suite::load(name, runner, &Overrides::default())?,
        None => Suite::default(),
    };
    let declared = suite.info.benchmarks.iter().filter(|it| it.about.is_some());
    let mut engines = declared.flat_map(|benchmark| &benchmark.engines);
    if engines.any(|engine| engine.name == args.engine) {
        note!(
            "note: a problem that a suite declares has no awkward cases; `run` checks its answers"
        );
    }
    let problems = match &args.problem {
        Some(name) => vec![runner.problem(name)?],
        None => runner.problems().iter().collect(),
    };
    let executor = Processes::new(runner);
    let filter = Filter::new(args.filter.as_deref().unwrap_or_default());
    let (mut exit, mut example) = (None, None);
    for subject in subjects(&args.engine, &problems, &suite)? {
        let mut given = Vec::new();
        for entry in &args.instance {
            given.extend(suite::instances_of(subject.problem, entry)?.0);
        }
        let found = verify(&subject, given, &filter, args.timeout, &executor)?;
        if !found.has_tried() && found.filtered.is_some() {
            example = example.or(found.filtered);
            continue;
        }
        let (problem, engine) = (subject.problem.name(), &subject.engine.name);
        output::print(&format!("{problem} {engine}: {}\n", describe(&found)))?;
        let has_failed = !found.failures.is_empty()
            || found.passed + found.audited == 0
            || exit == Some(Exit::Failure);
        exit = Some(if has_failed {
            Exit::Failure
        } else {
            Exit::Success
        });
    }
    exit.with_context(|| filter.keeps_nothing(&example.unwrap_or_default()))
}

/// The engine on each problem that has it. Its parameters need fit only one of them.
fn subjects<'a>(
    choice: &str,
    problems: &[&'a RunnerProblem],
    suite: &'a Suite,
) -> Result<Vec<Subject<'a>>> {
    let name = without_parameters(choice);
    let mut names: Vec<&str> = suite.programs.keys().map(String::as_str).collect();
    let (mut subjects, mut refusal) = (Vec::new(), None);
    for &problem in problems {
        names.extend(problem.engines().iter().map(|rung| rung.name));
        if let Some(program) = outside(choice, problem, suite) {
            subjects.push(program);
            continue;
        }
        match problem.engine(choice) {
            Ok(engine) => subjects.push(Subject {
                problem,
                engine,
                program: None,
            }),
            Err(error) if problem.engines().iter().any(|rung| rung.name == name) => {
                refusal.get_or_insert(error);
            }
            Err(_) => {}
        }
    }
    names.sort_unstable();
    names.dedup();
    match refusal {
        _ if !subjects.is_empty() => Ok(subjects),
        Some(refusal) => Err(refusal.into()),
        None if names.contains(&name) => {
            bail!(
                "no benchmark in the suite runs `{name}` on a built-in problem, so its problem is unknown; add one"
            )
        }
        None => bail!(
            "{}, or name an outside program's file with --suite",
            unknown_word("engine", name, &names)
        ),
    }
}

fn outside<'a>(name: &str, problem: &'a RunnerProblem, suite: &'a Suite) -> Option<Subject<'a>> {
    let mut cases = suite.cases().into_iter();
    let case = cases.find(|it| {
        it.engine.name == name
            && it.benchmark.problem == problem.name()
            && it.benchmark.about.is_none()
    })?;
    Some(Subject {
        problem,
        engine: case.engine.clone(),
        program: Some((case.program?, &case.benchmark.instances)),
    })
}

fn describe(found: &Verification) -> String {
    let failed: usize = found
        .failures
        .iter()
        .map(|kind| 1 + kind.others.len())
        .sum();
    let passed = counted(found.passed, "case");
    let mut parts = vec![match (failed, found.passed) {
        (0, 0) if found.audited > 0 => "ok".to_owned(),
        (0, 0) => format!(
            "FAILED, as no case could be checked: {}",
            why_nothing(found)
        ),
        (0, _) => format!("ok, {passed} passed"),
        _ => format!(
            "FAILED on {}, in {}; {passed} passed",
            counted(failed, "instance"),
            counted(found.failures.len(), "way")
        ),
    }];
    if found.worst_error > 0.0 {
        parts.push(format!("inexact by up to {}", found.worst_error));
    }
    if found.audited > 0 {
        let instances = counted(found.audited, "instance");
        parts.push(format!(
            "the bounds hold on {instances} searched without pruning"
        ));
    }
    if found.partly_audited > 0 {
        let instances = counted(found.partly_audited, "instance");
        parts.push(format!(
            "only a part of {instances} could be searched without pruning"
        ));
    }
    if found.unchecked > 0 {
        parts.push(format!(
            "{} had no independent answer to compare with",
            found.unchecked
        ));
    }
    if let Some(reason) = found.refusals.first() {
        parts.push(format!("{} refused ({reason})", found.refusals.len()));
    }
    if found.untried > 0 {
        parts.push(format!(
            "{} not tried after the time-outs",
            counted(found.untried, "instance")
        ));
    }
    let kinds = found.failures.iter().take(MOST_SHOWN).map(describe_failure);
    parts.join("; ") + &kinds.collect::<String>()
}

fn why_nothing(found: &Verification) -> &'static str {
    if found.unchecked > 0 {
        "no answer is known, and no independent exact engine gave one"
    } else if !found.refusals.is_empty() {
        "the engine took none"
    } else if found.spared > 0 {
        "each uses a feature that neither the program's command nor its suite has"
    } else {
        "the problem has no awkward cases; give it some with `Problem::awkward_cases`, or name small ones with --instance"
    }
}

fn describe_failure(
    FailureKind {
        instance,
        sample,
        others,
    }: &FailureKind,
) -> String {
    let mut text = format!(
        "\n  FAILED ({}) on {} with {}: {}\n    the smallest failing instance: {}",
        sample.status,
        instance.label,
        counted(sample.threads, "thread"),
        sample.error,
        instance.payload()
    );
    let (named, more) = others.split_at(others.len().min(MOST_SHOWN));
    if !named.is_empty() {
        text += &format!("\n    likewise on {}", named.join(", "));
    }
    if !more.is_empty() {
        text += &format!(" and {} more", more.len());
    }
    text
}

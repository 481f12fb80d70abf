//! `searchbench verify`.

use std::time::Duration;

use anyhow::{Result, bail};
use searchbench_engines::unknown_word;

use super::exit::Exit;
use super::output;
use crate::measure::Processes;
use crate::registry::AnyProblem;
use crate::registry::Registry;
use crate::suite::{self, Overrides, Suite};
use crate::units::counted;
use crate::verify::{Subject, Verification, verify};

/// Put an engine through the awkward cases, and show the smallest that fails
#[derive(clap::Args)]
#[command(after_help = "Examples:
  searchbench verify root-split:depth=2 --problem queens
  searchbench verify mine --suite mine.toml")]
pub(super) struct Args {
    /// An engine from `searchbench list`, or an outside program in --suite
    #[arg(value_name = "NAME[:KEY=VALUE,...]")]
    engine: String,

    /// Only on this problem [default: on each that has the engine]
    #[arg(long)]
    problem: Option<String>,

    /// The suite file that defines an outside program
    #[arg(long, value_name = "FILE")]
    suite: Option<String>,

    /// Only the cases whose label has this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// The time limit for one case
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = suite::parse_time)]
    timeout: Duration,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    let suite = match &args.suite {
        Some(name) => suite::load(name, registry, &Overrides::default())?,
        None => Suite::default(),
    };
    let problems = match &args.problem {
        Some(name) => vec![registry.problem(name)?],
        None => registry.problems().collect(),
    };
    let executor = Processes::new(registry);
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut exit = Exit::Success;
    for subject in subjects(&args.engine, &problems, &suite)? {
        let found = verify(&subject, filter, args.timeout, &executor)?;
        let (problem, engine) = (subject.problem.name(), &subject.engine.name);
        output::print(&format!("{problem} {engine}: {}\n", describe(&found)))?;
        if found.failure.is_some() || found.passed == 0 {
            exit = Exit::Failure;
        }
    }
    Ok(exit)
}

/// The engine on each problem that has it. Its parameters need fit only one of them.
fn subjects<'a>(
    choice: &str,
    problems: &[&'a dyn AnyProblem],
    suite: &'a Suite,
) -> Result<Vec<Subject<'a>>> {
    let name = choice.split(':').next().unwrap_or_default().trim();
    let mut names: Vec<&str> = suite.programs.keys().map(String::as_str).collect();
    let (mut subjects, mut refusal) = (Vec::new(), None);
    for &problem in problems {
        names.extend(problem.engines().iter().map(|rung| rung.name));
        match problem.engine(choice) {
            Ok(engine) => subjects.push(Subject {
                problem,
                engine,
                program: None,
            }),
            Err(error) if problem.engines().iter().any(|rung| rung.name == name) => {
                refusal.get_or_insert(error);
            }
            Err(_) => subjects.extend(outside(choice, problem, suite)),
        }
    }
    names.sort_unstable();
    names.dedup();
    match refusal {
        _ if !subjects.is_empty() => Ok(subjects),
        Some(refusal) => Err(refusal.into()),
        None if names.contains(&name) => {
            bail!("no benchmark in the suite runs `{name}`, so its problem is unknown; add one")
        }
        None => bail!(
            "{}, or name an outside program's file with --suite",
            unknown_word("engine", name, &names)
        ),
    }
}

fn outside<'a>(name: &str, problem: &'a dyn AnyProblem, suite: &'a Suite) -> Option<Subject<'a>> {
    let mut cases = suite.cases().into_iter();
    let case = cases.find(|it| it.engine.name == name && it.benchmark.problem == problem.name())?;
    Some(Subject {
        problem,
        engine: case.engine.clone(),
        program: Some((case.program?, &case.benchmark.instances)),
    })
}

fn describe(found: &Verification) -> String {
    if let Some((instance, sample)) = &found.failure {
        let threads = counted(sample.threads, "thread");
        return format!(
            "FAILED ({}) on {} with {threads}: {}\n  the smallest failing instance: {}",
            sample.status, instance.label, sample.error, instance.value
        );
    }
    let mut parts = vec![match found.passed {
        0 => "FAILED, as no case could be checked".to_owned(),
        passed => format!("ok, {} passed", counted(passed, "case")),
    }];
    if found.worst_error > 0 {
        parts.push(format!("inexact by up to {}", found.worst_error));
    }
    if found.unchecked > 0 {
        parts.push(format!("{} had no answer to compare with", found.unchecked));
    }
    if let Some(reason) = found.refusals.first() {
        parts.push(format!("{} refused ({reason})", found.refusals.len()));
    }
    parts.join("; ")
}

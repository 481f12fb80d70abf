//! `searchbench solve`.

use anyhow::{Context as _, Result, bail, ensure};
use searchbench_engines::queens::Queens;
use searchbench_engines::{Context, Outcome, Problem};
use serde::Serialize;
use serde_json::Value;

use super::exit::{Exit, Failure};
use super::long::LongArgs;
use super::output::{note, outln};
use super::single::{self, EngineArgs, Solved};
use crate::escape;
use crate::record::InstanceInfo;
use crate::registry::{AnyProblem, Registry, Trial};
use crate::shard::{Shard, Subject};
use crate::suite;

/// Solve one instance of any problem, and check the answer
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench solve queens 12 --engine stealing
  searchbench solve queens 12 --engine stealing --simulate 64
  searchbench solve othello-perft '{ depth = 11 }' --state parts --shard 1/4")]
pub(super) struct Args {
    /// The problem, from `searchbench list`
    problem: String,

    /// The instance, as a suite spells it; a bare word is a string. If it stands for several, they
    /// are solved in turn
    #[arg(allow_negative_numbers = true)]
    instance: String,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    long: LongArgs,
}

/// What joins the answer and its cost in the JSON line.
#[derive(Serialize)]
struct Details<'a> {
    problem: &'a str,
    instance: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    let problem = registry.problem(&args.problem)?;
    let (instances, remarks) = suite::instances_of(problem, &args.instance)?;
    for remark in remarks {
        note!("{}", escape::plain(&remark));
    }
    ensure!(
        instances.len() == 1 || !args.long.saves(),
        "--state saves one count, but that is {} instances",
        instances.len()
    );
    let (context, shard) = (args.engine.context()?, args.long.shard()?);
    for instance in &instances {
        let solved = solve(args, problem, instance, &context, shard)?;
        let is_whole = shard.is_none_or(|shard| shard == Shard::WHOLE);
        let known = instance.known.filter(|_| is_whole && solved.is_exact);
        let (name, answer) = (name(problem, instance), solved.outcome.answer);
        if let Some(known) = known.filter(|&known| known != answer) {
            let engine = &solved.engine;
            bail!(Failure(format!(
                "{engine} answered {answer} for {name}, but the known answer is {known}"
            )));
        }
        if args.engine.json {
            solved.print_json(Details {
                problem: problem.name(),
                instance: &instance.label,
                shard,
            })?;
            continue;
        }
        match (shard, known) {
            (Some(shard), _) => {
                outln!("{name}: {answer} in part {shard}; `searchbench merge` adds the parts")?;
            }
            (None, Some(_)) => outln!("{name}: {answer}, which is the known answer")?,
            (None, None) => outln!("{name}: {answer}")?,
        }
        print_evidence(&solved)?;
    }
    Ok(Exit::Success)
}

fn name(problem: &dyn AnyProblem, instance: &InstanceInfo) -> String {
    escape::plain(&format!("{} {}", problem.name(), instance.label))
}

fn solve(
    args: &Args,
    problem: &dyn AnyProblem,
    instance: &InstanceInfo,
    context: &Context,
    shard: Option<Shard>,
) -> Result<Solved<Value>> {
    let choice = choose(args, problem, instance)?;
    let mut trial = problem.trial(&choice, &instance.value)?;
    let description = trial.description().clone();
    if problem.name() == Queens::NAME
        && let Ok(board) = serde_json::from_value(instance.value.clone())
    {
        super::queens::check_memory(description.name, &board, context)?;
    }
    let subject = || {
        Subject::new(
            problem.name(),
            &instance.label,
            &instance.value,
            instance.known,
        )
    };
    let engine = (choice.as_str(), &description);
    args.long.solve(subject, engine, context, shard, |context| {
        trial.prepare(1, context)?;
        let (_, timing) = single::timed(engine, context, || trial.solve(context))?;
        if description.exact {
            (trial.check_witness()).map_err(|fault| single::wrong_answer(&choice, &fault))?;
        }
        Ok(timing.of(outcome(&mut *trial)?))
    })
}

fn outcome(trial: &mut dyn Trial) -> Result<Outcome<Value>> {
    let witness = trial
        .witness()
        .context("the witness cannot be written as JSON")?;
    Ok(trial.finish().swap_remove(0).map_witness(|()| witness))
}

/// The engine that was named, or else the fastest that can do what was asked.
fn choose(args: &Args, problem: &dyn AnyProblem, instance: &InstanceInfo) -> Result<String> {
    if let Some(choice) = &args.engine.engine {
        return Ok(choice.trim().to_owned());
    }
    let fastest = problem.default_engine(&instance.value)?;
    let mut divisible = problem.engines();
    divisible.retain(|engine| engine.divisible);
    if !args.long.saves() || divisible.iter().any(|engine| engine.name == fastest) {
        return Ok(fastest);
    }
    let context = Context::new(1)?;
    let accepts = |name: &&str| {
        let trial = problem.trial(name, &instance.value);
        trial
            .and_then(|mut trial| trial.prepare(1, &context))
            .is_ok()
    };
    let mut names = divisible.iter().rev().map(|engine| engine.name);
    names.find(accepts).map(str::to_owned).with_context(|| {
        let name = name(problem, instance);
        format!("--state saves counts that divide into tasks, and no engine does that for {name}")
    })
}

fn print_evidence(solved: &Solved<Value>) -> Result<()> {
    for (key, value) in solved.witness_fields()? {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        outln!("  {}", escape::plain(&format!("{key}: {text}")))?;
    }
    outln!("  {}", solved.cost())?;
    let counters = solved.outcome.counters.iter();
    let counters = Vec::from_iter(counters.map(|(name, count)| format!("{name}={count}")));
    if !counters.is_empty() {
        outln!("  {}", counters.join(" "))?;
    }
    Ok(())
}

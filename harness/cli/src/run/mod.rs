//! `searchbench run`.

mod place;
mod sampling;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use searchbench_measuring::measure;
use searchbench_measuring::runner::Runner;
use searchbench_measuring::shard::{Shard, ShardChoice};
use searchbench_measuring::suite::{self, Overrides, Suite, Threads};
use searchbench_measuring::system::{self, interrupt};
use searchbench_reports::report;
use searchbench_results::record::{
    Continuation, Counter, Folder, PartInfo, Sample, Simulated, Status, Tables,
};
use searchbench_results::units::counted;
use searchbench_results::verdict::Measure;
use serde_json::json;

use super::exit::Exit;
use super::output::{self, note, outln};
use super::report::FormatArgs;
use super::selection::SelectionArgs;
use sampling::{sample_count, take_samples};

/// Measure a suite, check every answer, and write CSV, charts and a report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  searchbench run
  searchbench run mine.toml --out results/today --filter queens
  searchbench run mine.toml --measure instructions
  searchbench run --problem queens --instances 12..16 --engines bitboard,simd")]
pub(super) struct Args {
    /// A built-in suite (see `searchbench list`) or a TOML file
    #[arg(default_value = "quick", conflicts_with = "problem")]
    suite: String,

    /// The results folder [default: a new one in ./searchbench-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionArgs,

    /// Stop each search after this long, and count it as unsolved
    #[arg(long, value_name = "TIME", value_parser = suite::parse_time)]
    limit: Option<Duration>,

    /// Fail a sample that takes longer than this, such as 30s
    #[arg(long, value_name = "TIME", value_parser = suite::parse_time)]
    timeout: Option<Duration>,

    /// The memory limit for one sample, with all its processes, such as 2GB
    #[arg(long, value_name = "SIZE", value_parser = suite::parse_memory)]
    memory: Option<u64>,

    /// Add rounds until the ratios are known to within this, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = suite::parse_precision)]
    precision: Option<f64>,

    /// With a precision, add no rounds once the run has taken this long [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = suite::parse_time)]
    budget: Option<Duration>,

    /// Seeds the order of the samples
    #[arg(long)]
    seed: Option<u64>,

    /// The engine that ratios are taken against
    #[arg(long, value_name = "ENGINE")]
    relative_to: Option<String>,

    /// Finish an interrupted run: the one in --out, or else the suite's latest
    #[arg(long)]
    resume: bool,

    /// Measure only the engines, instances and rounds that the run in --out lacks
    #[arg(long, requires = "out", conflicts_with_all = ["resume", "shard"])]
    extend: bool,

    /// Measure only part I of K, for `merge` to join; `auto` takes the part from mpirun or srun
    #[arg(long, value_name = "I/K|auto")]
    shard: Option<ShardChoice>,

    /// Record what each worker does in trace.csv, in a pass of its own
    #[arg(long)]
    trace: bool,

    /// List the cases, and how long a study can take, and run nothing
    #[arg(long)]
    dry_run: bool,

    /// With --dry-run, print one JSON object for each case
    #[arg(long, requires = "dry_run")]
    json: bool,

    /// How `check --against` asks an old binary which cases it has.
    #[arg(long, requires = "dry_run", hide = true)]
    skip_unknown_engines: bool,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten, next_help_heading = "A one-off suite")]
    one_off: OneOff,
}

#[derive(clap::Args)]
struct OneOff {
    /// The problem, from `searchbench list`
    #[arg(long, requires = "instances")]
    problem: Option<String>,

    /// Such as 8,10 or 12..16 or '{ moves = "f5d6", depth = 8 }'
    #[arg(
        long,
        value_name = "LIST",
        requires = "problem",
        allow_hyphen_values = true
    )]
    instances: Option<String>,

    /// Such as bitboard,root-split:depth=2 [default: all of the problem's]
    #[arg(long, value_name = "LIST", requires = "problem")]
    engines: Option<String>,
}

pub(super) fn run(args: &Args, runner: &Runner) -> Result<Exit> {
    let mut suite = load(args, runner)?;
    for remark in &suite.remarks {
        note!("note: {remark}");
    }
    let shard = args.shard.map(ShardChoice::resolve).transpose()?;
    if let Some(shard) = shard {
        suite.keep_part(shard.index, shard.of);
    }
    if args.dry_run {
        return list_cases(&suite, args.json);
    }
    let command = place::repeating_command(system::arguments(), &["--out"]);
    let whole = place::repeating_command(system::arguments(), &["--out", "--shard"]);
    let mut info = measure::describe(&suite, runner, whole)?;
    info.counter = args.selection.counting_tool()?.map(|tool| Counter {
        tool,
        ..Counter::default()
    });
    let out = match &args.out {
        Some(path) => path.clone(),
        None if shard.is_some() => place::shared(&suite.info.name),
        None if args.resume => place::latest(&suite.info.name)?,
        None => place::fresh(&suite.info.name)?,
    };
    let path = shard.map_or_else(|| out.clone(), |shard| shard.folder_in(&out));
    info.part = shard.map(|Shard { index, of }| PartInfo {
        index,
        of,
        ..PartInfo::default()
    });
    let (mut folder, earlier) = match (args.resume, args.extend) {
        (true, _) => Folder::reopen(&path, &info, Continuation::Resume)?,
        (_, true) => Folder::reopen(&path, &info, Continuation::Extend)?,
        _ => (Folder::create(&path, &info)?, Tables::default()),
    };
    folder.amend(|run| run.part = info.part)?;
    // A resumed run keeps its precision, unless it is given another.
    suite.info.precision = folder.run().suite.precision;
    if args.budget.is_some() && suite.info.precision.is_none() {
        note!("note: --budget limits the rounds that a --precision adds, and none is set");
    }
    let measured = interrupt::deferred(|| take_samples(&suite, runner, &mut folder, earlier));
    let (samples, simulations) = (measured.map_err(Into::into).and_then(|samples| samples))
        .map_err(|error| with_way_to_resume(error, &command, &out))?;
    if let Some(shard) = shard {
        folder.finish_part()?;
        outln!(
            "Part {shard} took {}. When all parts are done, join them with: searchbench merge {}",
            counted(samples.len(), "sample"),
            place::quote(&out.to_string_lossy())
        )?;
        // A part whose few cases were all skipped is no failure, since others may have measured.
        if samples.iter().all(|it| it.status == Status::Skipped) {
            return Ok(Exit::Success);
        }
        return Ok(verdict(&samples, &simulations));
    }

    output::print(&report::write(&path, &args.format.options())?)?;
    output::print(&format!("\nResults are in {}\n", path.display()))?;
    Ok(verdict(&samples, &simulations))
}

fn load(args: &Args, runner: &Runner) -> Result<Suite> {
    let mut overrides = Overrides {
        skip_unknown_engines: args.skip_unknown_engines,
        timeout: args.timeout,
        limit: args.limit,
        memory: args.memory,
        precision: args.precision,
        budget: args.budget,
        seed: args.seed,
        relative_to: args.relative_to.clone(),
        trace: args.trace,
        ..args.selection.overrides()
    };
    if args.selection.measure == Measure::Instructions {
        overrides.threads = Some(Threads::one());
    }
    let flags = &args.one_off;
    match flags.problem.as_ref().zip(flags.instances.as_ref()) {
        Some((problem, instances)) => {
            let engines = flags.engines.as_deref();
            suite::one_off(problem, instances, engines, runner, &overrides)
        }
        None => suite::load(&args.suite, runner, &overrides),
    }
}

fn list_cases(suite: &Suite, as_json: bool) -> Result<Exit> {
    let cases = suite.cases();
    for case in &cases {
        if as_json {
            let line = json!({
                "benchmark": case.benchmark.name,
                "instance": case.instance.label,
                "engine": case.engine.name,
                "threads": case.threads,
            });
            outln!("{line}")?;
        } else {
            outln!("{case}")?;
        }
    }
    if !as_json {
        let samples = counted(sample_count(&cases) as usize, "sample");
        outln!("{}, {samples}", counted(cases.len(), "case"))?;
        if cases.iter().any(|case| case.limit().is_some()) {
            let longest =
                Duration::from_secs(measure::longest_time(&cases).as_secs_f64().ceil() as u64);
            outln!(
                "The searches take at most {}, if each runs to its limit.",
                humantime::format_duration(longest)
            )?;
        }
    }
    Ok(Exit::Success)
}

fn with_way_to_resume(error: anyhow::Error, command: &str, folder: &Path) -> anyhow::Error {
    let folder = place::quote(&folder.to_string_lossy());
    anyhow!(
        "{error:#}; finished samples are kept, so go on with: {command} --out {folder} --resume"
    )
}

/// A skipped case is no failure, unless nothing else was measured.
pub(super) fn verdict(samples: &[Sample], simulations: &[Simulated]) -> Exit {
    let has_failed = |row: &Simulated| !matches!(row.status, Status::Ok | Status::Skipped);
    let simulations_failed = simulations.iter().any(has_failed);
    if simulations_failed {
        note!("error: simulations failed; the `error` column of simulated.csv says why");
    }
    let count = |status| samples.iter().filter(|it| it.status == status).count();
    let failures = [Status::Wrong, Status::Timeout, Status::Oom, Status::Crashed]
        .into_iter()
        .filter(|&status| count(status) > 0)
        .map(|status| format!("{} {status}", count(status)));
    let failures = Vec::from_iter(failures).join(", ");
    if !failures.is_empty() {
        note!("error: samples failed ({failures}); the `error` column of samples.csv says why");
        if samples.iter().any(Sample::failed_through_surroundings) {
            note!(
                "note: not every failure was an engine's; mend the cause, and --resume takes those samples again"
            );
        }
    } else if count(Status::Ok) + count(Status::Unsolved) == 0 {
        note!("error: every case was skipped, so nothing was measured");
    } else if !simulations_failed {
        return Exit::Success;
    }
    Exit::Failure
}

//! `searchbench othello perft`.

use anyhow::Result;
use searchbench_engines::othello::{Perft, PerftInstance};
use searchbench_engines::{Context, Problem};

use super::source::{Item, Source};
use super::words;
use crate::cli::exit::Exit;
use crate::cli::long::LongArgs;
use crate::cli::output::outln;
use crate::cli::single::{self, EngineArgs};
use crate::registry::Registry;
use crate::shard::Subject;

/// Count the lines of play of a given length; a pass is a ply, and a finished game is one leaf
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench othello perft 12
  searchbench othello perft 9 --size 6 --engine naive
  searchbench othello perft 13 --state parts --shard 1/4")]
pub(super) struct Args {
    /// The plies to play
    #[arg(value_parser = words::depth, allow_negative_numbers = true)]
    depth: u32,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    long: LongArgs,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    let (context, shard) = (args.engine.context()?, args.long.shard()?);
    let count = |item: &Item<'_>| {
        let instance = PerftInstance::new(item.position, args.depth);
        let engine = args.engine.select::<Perft>(registry, &instance)?;
        let label = format!("{}depth {}", item.prefix(), args.depth);
        let subject = || Subject::new(Perft::NAME, &label, &instance, instance.known());
        let chosen = (engine.choice(), engine.description());
        let count = |context: &Context| single::solve(&engine, &instance, context);
        let solved = args.long.solve(subject, chosen, &context, shard, count)?;
        if args.engine.json {
            return solved.print_json(instance);
        }
        let (prefix, leaves) = (item.prefix(), solved.outcome.answer);
        let noun = if leaves == 1 { "leaf" } else { "leaves" };
        let part =
            shard.map(|shard| format!(" in part {shard}; `searchbench merge` adds the parts"));
        Ok(outln!(
            "{prefix}{leaves} {noun} at depth {}{}\n  {}",
            args.depth,
            part.unwrap_or_default(),
            solved.cost()
        )?)
    };
    // Inside the pool, a small position does not wait for a worker to wake.
    context.pool().install(|| args.source.for_each(count))?;
    Ok(Exit::Success)
}

//! `searchbench othello perft`.

use anyhow::Result;
use searchbench_engines::othello::{Perft, PerftInstance};

use super::source::{Item, Source};
use super::words;
use crate::cli::exit::Exit;
use crate::cli::output::outln;
use crate::cli::single::{self, EngineArgs};
use crate::registry::Registry;

/// Count the lines of play of a given length; a pass is a ply, and a finished game is one leaf
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench othello perft 12
  searchbench othello perft 9 --size 6 --engine naive")]
pub(super) struct Args {
    /// The plies to play
    #[arg(value_parser = words::depth, allow_negative_numbers = true)]
    depth: u32,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    source: Source,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<Exit> {
    let context = args.engine.context()?;
    let count = |item: &Item<'_>| {
        let instance = PerftInstance::new(item.position, args.depth);
        let engine = args.engine.select::<Perft>(registry, &instance)?;
        let solved = single::solve(&engine, &instance, &context)?;
        if args.engine.json {
            return solved.print_json(instance);
        }
        let (prefix, leaves) = (item.prefix(), solved.outcome.answer);
        let noun = if leaves == 1 { "leaf" } else { "leaves" };
        Ok(outln!(
            "{prefix}{leaves} {noun} at depth {}\n  {}",
            args.depth,
            solved.cost()
        )?)
    };
    // Inside the pool, a small position does not wait for a worker to wake.
    context.pool().install(|| args.source.for_each(count))?;
    Ok(Exit::Success)
}

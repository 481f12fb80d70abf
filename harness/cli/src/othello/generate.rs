//! `searchbench othello generate`.

use std::io::{self, BufWriter, Write};

use anyhow::{Context as _, Result};
use searchbench_kit::Problem;
use searchbench_measuring::runner::Runner;
use searchbench_othello::formats::Obf;
use searchbench_othello::{Generator, Goal, Move, Position, Solve};

use super::scores::Scorer;
use super::words;
use crate::exit::Exit;
use crate::number;
use crate::single::{EngineArgs, LongArgs, Solver};

/// All are held in memory, to keep them distinct.
const MAX_COUNT: usize = 1_000_000;

/// Make distinct positions by seeded self-play, and print them as OBF with their exact scores
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  searchbench othello generate --count 20 --empties 18 --seed 7 > endgames.obf
  searchbench othello generate --empties 40 --no-scores > midgames.obf")]
pub(super) struct Args {
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = |text: &str| number::whole(text, 1..=MAX_COUNT), allow_negative_numbers = true)]
    count: usize,

    /// The empty squares of each [default: 16, or 8 on the smallest board]
    #[arg(long, value_name = "K", value_parser = words::empties, allow_negative_numbers = true)]
    empties: Option<u32>,

    /// The same seed gives the same positions, on any machine and in a suite
    #[arg(long, default_value_t = 1, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| number::whole(text, 0..=u64::MAX))]
    seed: u64,

    /// The board's side
    #[arg(long, value_name = "S", default_value_t = 8, value_parser = words::size, allow_negative_numbers = true)]
    size: usize,

    /// Score every legal move, not only a best one
    #[arg(long)]
    all_moves: bool,

    /// Solve nothing, as for positions that are too far from the end
    #[arg(long, conflicts_with = "all_moves")]
    no_scores: bool,
}

pub(super) fn run(args: &Args, runner: &Runner) -> Result<Exit> {
    let empties = args.empties.unwrap_or(if args.size == 4 { 8 } else { 16 });
    let positions = Generator::new(args.size, empties, args.seed)?.exactly(args.count)?;
    // On more threads, which of two equal moves is named would differ from run to run.
    let (mut engine, unsaved) = (EngineArgs::default(), LongArgs::default());
    engine.threads = Some(1);
    let scorer = Scorer {
        solver: Solver::new(runner, Solve::NAME, &engine, &unsaved)?,
        table_megabytes: None,
        goal: Goal::Score,
        all_moves: args.all_moves,
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for position in positions {
        if args.no_scores {
            writeln!(out, "{}", Obf::new(&position, &[]))?;
        } else {
            writeln!(out, "{}", Obf::new(&position, &scores(&scorer, position)?))?;
            out.flush()?;
        }
    }
    out.flush()?;
    Ok(Exit::Success)
}

fn scores(scorer: &Scorer<'_>, position: Position) -> Result<Vec<(Move, i32)>> {
    if position.is_over() {
        return Ok(vec![(Move::Pass, position.final_score())]);
    }
    let failure = "cannot score the positions (--no-scores leaves the scores out)";
    Ok(scorer.score(position).context(failure)?.scores)
}

//! `othello gtp`.

use anyhow::Result;
use searchbench_engines::othello::Position;

use crate::computer::{Computer, Strength};

/// Be an engine for a GUI such as Quarry, speaking GTP on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Examples:
  othello gtp --level 5
  othello gtp --depth 10 --engine ybwc --threads 4
  printf 'play black f5\\ngenmove white\\n' | othello gtp")]
pub(super) struct Args {
    /// Makes the choices among equal moves repeat [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    strength: Strength,
}

pub(super) fn run(args: Args) -> Result<()> {
    let computer = Computer::new(args.strength, args.seed.unwrap_or_else(rand::random))?;
    computer.check(&Position::default())?;
    crate::gtp::serve(computer)
}

//! `othello play`.

use std::time::Duration;

use anyhow::{Context, Result};
use searchbench_engines::othello::formats::Replay;
use searchbench_engines::othello::{Color, Move, Position};

use super::values::{self, Side};
use crate::computer::Strength;
use crate::game::Game;
use crate::local::{Local, Opponent};
use crate::terminal::{self, Ending, Mode};

const PAUSE_ON_SCREEN: Duration = Duration::from_millis(400);

/// Play in this terminal, against the computer or another person
#[derive(clap::Args)]
#[command(after_help = "\
Move with the arrow keys or Tab, or type a square such as f5, then press Enter.
u takes a move back, ? gives a hint and q quits.

Examples:
  othello play --level 1
  othello play --level 5 --time 3s --color white
  othello play --two-players --size 6
  echo 'f5 hint undo d3' | othello play")]
pub(super) struct Args {
    /// The side of the board: 4, 6, 8, 10 or 12
    #[arg(long, short, value_name = "S", default_value = "8", value_parser = values::size)]
    size: usize,
    /// Your colour; black moves first
    #[arg(
        long,
        short,
        alias = "colour",
        default_value = "black",
        ignore_case = true
    )]
    color: Side,
    /// Two people take turns at this terminal
    #[arg(long, short = '2', conflicts_with_all = ["color", "seed", "Strength"])]
    two_players: bool,
    /// Start after these moves, such as f5d6c3
    #[arg(long, value_name = "TRANSCRIPT")]
    moves: Option<String>,
    /// Print lines of text even in a terminal
    #[arg(long)]
    plain: bool,
    /// Makes the computer's choices among equal moves repeat [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    strength: Strength,
}

pub(super) fn run(args: Args) -> Result<Ending> {
    let mode = Mode::detect(args.plain);
    let game = opening(args.size, args.moves.as_deref().unwrap_or_default()).context("--moves")?;
    let opponent = (!args.two_players).then(|| Opponent {
        color: Color::from(args.color).opponent(),
        strength: args.strength,
        pause: match mode {
            Mode::Screen => PAUSE_ON_SCREEN,
            Mode::Plain => Duration::ZERO,
        },
        seed: args.seed.unwrap_or_else(rand::random),
    });
    terminal::run(&mut Local::new(game, opponent)?, mode)
}

fn opening(size: usize, transcript: &str) -> Result<Game> {
    let mut moves = Replay::parse(Position::start(size)?, transcript)?
        .moves()
        .to_vec();
    moves.retain(|&played| played != Move::Pass);
    Game::replay(size, &moves)
}

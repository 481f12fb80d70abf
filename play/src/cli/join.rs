//! `othello join`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::values::{self, Side};
use crate::api::NewGame;
use crate::client::{self, Link, Visit};
use crate::computer::Level;
use crate::output::say;
use crate::terminal::{self, Ending, Mode};
use crate::{duration, folders};

/// Start, join or return to a game on a server
#[derive(clap::Args)]
#[command(after_help = "\
A server's address starts a game and prints its link. A game's link returns you to your seat,
or takes the open one, or watches if there is none.

Examples:
  othello join http://127.0.0.1:8088 --size 6
  othello join http://127.0.0.1:8088/games/5c1f09b2e7d84a6f93b0c2d4e6f81a37")]
pub(super) struct Args {
    /// A server's address, or a game's link
    url: Link,
    /// The side of a new game's board: 4, 6, 8, 10 or 12 [default: 8]
    #[arg(long, short, value_name = "S", value_parser = values::size)]
    size: Option<usize>,
    /// Your colour in a new game [default: black], or the seat to return to
    #[arg(long, short, alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// Start a game against the server's computer, from 1 to 5
    #[arg(long, short, value_name = "L")]
    level: Option<Level>,
    /// Watch without taking a seat
    #[arg(long, conflicts_with_all = ["size", "color", "level"])]
    watch: bool,
    /// Print lines of text even in a terminal
    #[arg(long)]
    plain: bool,
    /// The folder for your seats [default: othello/seats in your data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Send a request again after this long without an answer
    #[arg(long, value_name = "T", default_value = "5s", value_parser = duration::parse)]
    timeout: Duration,
}

pub(super) fn run(args: Args) -> Result<Ending> {
    let mut remote = client::connect(Visit {
        link: args.url,
        wish: NewGame {
            size: args.size,
            color: args.color.map(Into::into),
            level: args.level,
        },
        watch: args.watch,
        folder: &folders::data_folder(args.data.as_deref(), "seats")?,
        timeout: args.timeout,
    })?;
    say!("{}", remote.greeting())?;
    terminal::run(&mut remote, Mode::detect(args.plain))
}

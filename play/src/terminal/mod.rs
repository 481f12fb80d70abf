//! Shows a [`Session`] in a terminal: on the whole screen, or as plain lines when piped.

mod board;
mod command;
mod narration;
mod plain;
mod screen;
mod view;

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;

use crate::output::say;
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Screen,
    Plain,
}

impl Mode {
    /// The whole screen, if a person is at a terminal that can do it and has not said otherwise.
    pub(crate) fn detect(plain: bool) -> Self {
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        if !plain && !dumb && stdin().is_terminal() && stdout().is_terminal() {
            Self::Screen
        } else {
            Self::Plain
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Left,
    Interrupted,
}

/// Runs the game, and prints its transcript however it ends.
pub(crate) fn run(session: &mut dyn Session, mode: Mode) -> Result<Ending> {
    let ending = match mode {
        Mode::Screen => screen::run(session),
        Mode::Plain => plain::run(session),
    };
    let game = session.game();
    if game.turn().is_none() {
        say!("{}", narration::result(game))?;
    }
    if !game.moves().is_empty() {
        say!("Transcript: {}", game.transcript())?;
    }
    if let (Ok(_), Some(_), Some(way)) = (&ending, game.turn(), session.way_back()) {
        say!("To come back, {way}")?;
    }
    ending
}

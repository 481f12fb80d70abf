//! What the terminal needs from a game, whether it is played here or through a server.

use std::time::Duration;

use anyhow::Result;
use searchbench_engines::othello::{Color, Square};

use crate::game::Game;

pub(crate) trait Session {
    fn game(&self) -> &Game;

    /// Who plays `color`, in a word or two.
    fn player(&self, color: Color) -> String;

    fn phase(&self) -> Phase;

    /// Plays a legal square for the person at this terminal. Called only on their turn.
    fn play(&mut self, square: Square) -> Result<()>;

    /// Whether [`undo`](Self::undo) and [`hint`](Self::hint) are worth offering.
    fn is_casual(&self) -> bool;

    /// Takes back the person's last move. An error is for them to read, and the game goes on.
    fn undo(&mut self) -> Result<()>;

    /// Starts looking for a [`News::Hint`]. An error is as for [`undo`](Self::undo).
    fn hint(&mut self) -> Result<()>;

    /// Takes in what has happened, waiting at most `wait` for something to.
    fn advance(&mut self, wait: Duration) -> Result<Option<News>>;

    /// How to come back to a game that is left unfinished.
    fn way_back(&self) -> Option<String>;
}

/// What the game is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A move by the person at this terminal.
    YourMove,
    /// Work of this program, which the text describes.
    Busy(String),
    /// Another person, whom the text names.
    Waiting(String),
    Over,
}

/// Something to tell, apart from moves.
#[derive(Clone, Debug)]
pub(crate) enum News {
    Note(String),
    Hint(Square),
}

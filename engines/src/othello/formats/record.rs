//! What a reader yields: a record, or the place and cause of a fault.

use std::fmt;

use super::Replay;
use crate::othello::{Move, Position};

/// A position or a game from a file. A position is a game without moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    place: Place,
    game: Replay,
    scores: Vec<(Move, i32)>,
    black_discs: Option<u32>,
}

impl Record {
    pub(super) fn of_game(place: Place, game: Replay) -> Self {
        Self {
            place,
            game,
            scores: Vec::new(),
            black_discs: None,
        }
    }

    pub(super) fn of_position(place: Place, position: Position, scores: Vec<(Move, i32)>) -> Self {
        Self {
            scores,
            ..Self::of_game(place, Replay::new(position))
        }
    }

    pub(super) fn with_black_discs(self, discs: u32) -> Self {
        Self {
            black_discs: Some(discs),
            ..self
        }
    }

    /// Where the record begins.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The position, or the last one of the game.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// The game that leads to [`position`](Self::position).
    pub fn game(&self) -> &Replay {
        &self.game
    }

    /// The scores that the file gives moves of [`position`](Self::position), in its order.
    pub fn scores(&self) -> &[(Move, i32)] {
        &self.scores
    }

    /// The best of the [`scores`](Self::scores): the value of the position.
    pub fn score(&self) -> Option<i32> {
        self.scores.iter().map(|&(_, score)| score).max()
    }

    /// The result that a WTHOR file stores: Black's discs, with the empty squares to the winner.
    pub fn black_discs(&self) -> Option<u32> {
        self.black_discs
    }

    /// The record up to its first position with `empties` empty squares, if it has one.
    pub fn at_empties(&self, empties: u32) -> Option<Self> {
        let game = self.game.until_empties(empties)?;
        if game == self.game {
            return Some(self.clone());
        }
        Some(Self::of_game(self.place, game))
    }
}

/// Where in a file a record is. Lines and games count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text.
    Line(u64),
    /// A game of a binary file.
    Game(u64),
    /// A game of a text file.
    GameOnLine {
        /// Which game of the file it is.
        game: u64,
        /// The line on which it begins.
        line: u64,
    },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Game(game) => write!(f, "game {game}"),
            Self::GameOnLine { game, line } => write!(f, "game {game}, line {line}"),
        }
    }
}

/// Why text is no position or game: one line that names the cause and what would work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(super) String);

impl Malformed {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }

    pub(super) fn at(self, place: Place) -> ReadError {
        ReadError::Record { place, cause: self }
    }
}

/// Why a [`Reader`](super::Reader) has no record to give.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// One record is bad. Reading may go on with the next.
    #[error("{place}: {cause}")]
    Record {
        /// Where the fault is.
        place: Place,
        /// What it is.
        cause: Malformed,
    },
    /// The file as a whole is of no use.
    #[error("{0}")]
    File(Malformed),
    /// The system could not read on.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The start of a user's text, safe to quote in a one-line message.
pub(super) fn quoted(text: &str) -> String {
    const SHOWN: usize = 24;
    let mut letters = text.trim().chars();
    let start: String = letters.by_ref().take(SHOWN).collect();
    let more = if letters.next().is_some() { "..." } else { "" };
    format!("`{}{more}`", start.escape_debug())
}

//! What a reader yields: a position or a game, and what the file says of it.

use super::{Place, Replay};
use crate::{Move, Position};

/// The longest line, and the longest GGF or SGF game, that is read.
pub const MAX_RECORD_BYTES: usize = searchbench_tables::MAX_LINE_BYTES;

/// A position or a game from a file. A position is a game without moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    place: Place,
    game: Replay,
    scores: Vec<(Move, i32)>,
    /// A score that the file gives without a move.
    bare_score: Option<i32>,
    black_discs: Option<u32>,
}

impl Record {
    pub(super) fn of_game(place: Place, game: Replay) -> Self {
        Self {
            place,
            game,
            scores: Vec::new(),
            bare_score: None,
            black_discs: None,
        }
    }

    pub(super) fn of_position(place: Place, position: Position, scores: Vec<(Move, i32)>) -> Self {
        Self {
            scores,
            ..Self::of_game(place, Replay::new(position))
        }
    }

    /// A record whose place is still to be given by [`at`](Self::at).
    pub(super) fn unplaced(game: Replay) -> Self {
        Self::of_game(Place::Line(1), game)
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub(super) fn with_bare_score(self, score: i32) -> Self {
        Self {
            bare_score: Some(score),
            ..self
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

    /// The value of the position: the best of the [`scores`](Self::scores), or a score that the file
    /// gives without a move.
    pub fn score(&self) -> Option<i32> {
        let best = self.scores.iter().map(|&(_, score)| score).max();
        best.or(self.bare_score)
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

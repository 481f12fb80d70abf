//! Spreadsheets: a header that names a `moves` or a `position` column, then a record a row.

use super::{Malformed, Place, Record, Replay};
use crate::othello::Position;

/// Which columns hold the record.
pub(super) struct Table {
    delimiter: char,
    moves: Option<usize>,
    position: Option<usize>,
}

impl Table {
    pub(super) fn from_header(line: &str) -> Option<Self> {
        let delimiter = ['\t', ';', ',']
            .into_iter()
            .find(|&mark| line.contains(mark))?;
        let column = |names: [&str; 2]| {
            cells(line, delimiter)
                .position(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)))
        };
        let (moves, position) = (
            column(["moves", "transcript"]),
            column(["position", "board"]),
        );
        moves.or(position).map(|_| Self {
            delimiter,
            moves,
            position,
        })
    }

    /// Whether the line has columns at all.
    pub(super) fn has_row(&self, line: &str) -> bool {
        line.contains(self.delimiter)
    }

    /// The row's game from `start`, or else its position.
    pub(super) fn record(
        &self,
        line: &str,
        place: Place,
        start: Position,
    ) -> Result<Record, Malformed> {
        let cell = |column: Option<usize>| {
            cells(line, self.delimiter)
                .nth(column?)
                .filter(|cell| !cell.is_empty())
        };
        let game = cell(self.moves).map(|moves| Replay::parse(start, moves));
        let given = cell(self.position).map(str::parse::<Record>);
        match (game.transpose()?, given.transpose()?) {
            (Some(game), Some(given)) if game.position() != given.position() => {
                let end = game.position();
                Err(Malformed(format!(
                    "the moves lead to {end}, not to the row's position"
                )))
            }
            (Some(game), _) => Ok(Record::of_game(place, game)),
            (None, Some(given)) => Ok(Record::of_position(
                place,
                *given.position(),
                given.scores().to_vec(),
            )),
            (None, None) => Err(Malformed::new("the row has neither moves nor a position")),
        }
    }
}

/// Splits at each delimiter outside quotes.
fn cells(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    line.split(move |letter| {
        quoted ^= letter == '"';
        letter == delimiter && !quoted
    })
    .map(|cell| cell.trim().trim_matches('"').trim())
}

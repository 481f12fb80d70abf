//! Spreadsheets: a header that names a `moves` or a `position` column, then a record a row.

use super::Malformed;

/// Which columns hold the record.
pub(super) struct Table {
    delimiter: char,
    moves: Option<usize>,
    position: Option<usize>,
}

/// The cells of a row that are not empty.
pub(super) struct Cells<'a> {
    pub(super) moves: Option<&'a str>,
    pub(super) position: Option<&'a str>,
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

    pub(super) fn row<'a>(&self, line: &'a str) -> Result<Cells<'a>, Malformed> {
        let cell = |column: Option<usize>| {
            cells(line, self.delimiter)
                .nth(column?)
                .filter(|cell| !cell.is_empty())
        };
        match (cell(self.moves), cell(self.position)) {
            (None, None) => Err(Malformed::new("the row has neither moves nor a position")),
            (moves, position) => Ok(Cells { moves, position }),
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

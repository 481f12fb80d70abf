//! A position as PGN's `FEN` tag gives it.

use super::Malformed;
use super::fault::quoted;
use crate::{Color, MAX_SIZE, Position};

/// Reads rows from the last to row 1, with `p` for Black, `P` for White and a number for empty
/// squares, and then `b` or `w`.
pub(super) fn parse_fen(text: &str) -> Result<Position, Malformed> {
    let mut fields = text.split_whitespace();
    let rows: Vec<&str> = fields.next().unwrap_or_default().rsplit('/').collect();
    let size = rows.len();
    if !(4..=MAX_SIZE).contains(&size) {
        return Err(Malformed(format!(
            "the FEN has {size} rows; write 8, with / between them"
        )));
    }
    let mut cells = Vec::new();
    for row in rows {
        let squares = parse_fen_row(row).filter(|squares| squares.len() == size);
        cells.extend(squares.ok_or_else(|| {
            Malformed(format!(
                "the FEN's row {} is not {size} squares in p (Black), P (White) and digits",
                quoted(row)
            ))
        })?);
    }
    let side = match fields.next() {
        Some("b" | "B") => Color::Black,
        Some("w" | "W") => Color::White,
        _ => return Err(Malformed::new("the FEN has no side to move; add b or w")),
    };
    let mut cells = cells.into_iter();
    Position::from_fn(size, side, |_| cells.next()?).map_err(Malformed::new)
}

fn parse_fen_row(row: &str) -> Option<Vec<Option<Color>>> {
    let mut squares = Vec::new();
    for piece in row.split_inclusive(['p', 'P']).take(MAX_SIZE + 1) {
        let empties = match piece.trim_end_matches(['p', 'P']) {
            "" => 0,
            number => number.parse::<u8>().ok()?,
        };
        squares.extend((0..empties).map(|_| None));
        squares.extend(piece.ends_with('p').then_some(Some(Color::Black)));
        squares.extend(piece.ends_with('P').then_some(Some(Color::White)));
    }
    Some(squares)
}

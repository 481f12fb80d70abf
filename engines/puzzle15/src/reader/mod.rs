//! Boards as people write them.
//!
//! A board is 16 numbers in a row that have each tile once, on one line or on several. Whatever else
//! stands on its line or between the boards is passed over, unless a header numbers the squares and so
//! picks their columns. What could be a board, or could be read in two ways, gets a refusal or a remark.

mod finder;
mod header;
mod readings;
mod row;
mod rows;
mod tiles;

use searchbench_tables::Fault;

use super::board::{Board, Goal};
use finder::Finder;
use readings::settle;
use row::{Row, count_tiles, is_packed_board};
use rows::rows;
use tiles::other_size;
pub(super) use tiles::tiles;

/// The most boards in a file.
pub const MAX_BOARDS: usize = 100_000;

/// The boards of a file, of which there is at least one. `note` gets the remarks.
pub(super) fn boards(bytes: &[u8], goal: Goal, note: &dyn Fn(&str)) -> Result<Vec<Board>, Fault> {
    let rows = rows(bytes)?;
    let mut finder = Finder::default();
    let mut rest = &rows[..];
    while !rest.is_empty() {
        let taken = finder
            .take(rest, note)
            .map_err(|cause| Fault::Line(rest[0].line, cause))?;
        if finder.found.len() > MAX_BOARDS {
            let cause = format!("there are more than {MAX_BOARDS} boards; split the file");
            return Err(Fault::Line(rest[0].line, cause));
        }
        rest = &rest[taken..];
    }
    let hides_tiles = |row: &&Row| {
        count_tiles(&row.comment.replace(['#', '%'], " ")) >= 4 || is_packed_board(&row.comment)
    };
    let commented = Vec::from_iter(rows.iter().filter(hides_tiles).map(|row| row.line));
    for (what, lines) in [
        ("lines with tiles behind a comment mark", &commented),
        (
            "lines that hold no board and are left out",
            &finder.left_out,
        ),
    ] {
        if let Some(first) = lines.first() {
            note(&format!("{what}, from line {first}: {}", lines.len()));
        }
    }
    let boards = settle(&finder.found, goal, note)?;
    if boards.is_empty() {
        let cause = other_size(rows.iter().flat_map(Row::numbers), 4).unwrap_or_else(|| {
            "there is no board; write its 16 tiles, with 0 for the blank".into()
        });
        return Err(Fault::Line(1, cause));
    }
    Ok(boards)
}

//! Chooses among the ways to read each board that was found, and holds it against the goal.

use searchbench_tables::Fault;

use crate::board::{Board, Goal};

/// Where a board begins in its row: the cell, and how many numbers come just before it there.
pub(super) type Offset = (usize, usize);

/// A board as it was found. A number beside it may equal the tile at its other end, and then it
/// can be read in several ways.
pub(super) struct Found {
    pub(super) line: u64,
    /// The offset is `None` where the row's other words cannot be taken for tiles.
    pub(super) readings: Vec<(Option<Offset>, [u8; 16])>,
    /// Whether its label calls it a goal.
    pub(super) is_goal: bool,
}

/// Picks the reading of each board by the offset that all rows share.
pub(super) fn settle(
    found: &[Found],
    goal: Goal,
    note: &dyn Fn(&str),
) -> Result<Vec<Board>, Fault> {
    let mut shared: Option<Vec<Offset>> = None;
    for board in found
        .iter()
        .filter(|it| it.readings[0].0.is_some() && !it.is_goal)
    {
        let mut own = Vec::from_iter(board.readings.iter().filter_map(|reading| reading.0));
        own.retain(|offset| shared.as_ref().is_none_or(|shared| shared.contains(offset)));
        if shared.insert(own).is_empty() {
            let cause = "its tiles begin in another column than those above, so a number is missing or left over";
            return Err(Fault::Line(board.line, cause.into()));
        }
    }
    let mut boards = Vec::new();
    for board in found {
        let fault = |cause: String| Fault::Line(board.line, cause);
        let is_shared = |offset: Offset| {
            shared
                .as_ref()
                .is_none_or(|shared| shared.contains(&offset))
        };
        let readings = board
            .readings
            .iter()
            .filter(|(offset, _)| board.is_goal || offset.is_none_or(is_shared));
        let tiles = match Vec::from_iter(readings)[..] {
            [&(_, tiles)] => tiles,
            _ => {
                let cause = "its first 16 numbers are a board, and so are later ones; put the tiles in \
                             brackets, or a colon after the board's number";
                return Err(fault(cause.into()));
            }
        };
        let reached = Goal::ALL.into_iter().find(|goal| goal.tiles() == tiles);
        match (board.is_goal, reached) {
            (true, Some(own)) if own == goal => continue,
            (true, Some(other)) => {
                return Err(fault(format!("the file has the other goal; say {other}")));
            }
            (true, None) => {
                let [first, last] = Goal::ALL;
                return Err(fault(format!(
                    "this is a goal of its own, and only {first} and {last} can be reached; renumber the tiles, or remove it"
                )));
            }
            (false, Some(own)) if own == goal && found.len() > 1 => {
                note(&format!(
                    "line {} is the goal itself, and is read as a board of 0 moves",
                    board.line
                ));
            }
            (false, _) => {}
        }
        boards.push(Board::for_goal(tiles, goal).map_err(|cause| fault(cause.to_string()))?);
    }
    Ok(boards)
}

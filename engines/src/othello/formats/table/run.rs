//! The lists of moves in a row.

use crate::othello::formats::transcript::{Moves, count_squares, looks_like_moves, opens_game};
use crate::othello::{MAX_SIZE, Move, Position};

/// The moves in one cell, or in several cells side by side.
pub(super) struct Run {
    pub(super) column: usize,
    cells: usize,
    pub(super) text: String,
}

impl Run {
    /// Every list of moves that begins as a game does, or that stands in the column `above`.
    pub(super) fn all(
        cells: &[String],
        start: Position,
        above: Option<usize>,
        has_header: bool,
    ) -> Vec<Self> {
        let (mut runs, mut column) = (Vec::new(), 0);
        while let Some(cell) = cells.get(column) {
            let opens = || opens_game(start, cell) && looks_like_moves(cell, start.size());
            if count_squares(cell) > 0 && (above == Some(column) || opens()) {
                let run = Self::at(cells, column, has_header);
                column += run.cells;
                runs.push(run);
            } else {
                column += 1;
            }
        }
        runs
    }

    /// The moves from `column` on. They take in the next cells if each move has a cell, or if
    /// there is no header to say that those are other columns.
    pub(super) fn at(cells: &[String], column: usize, has_header: bool) -> Self {
        let is_number = |cell: &str| cell.is_empty() || cell.parse::<f64>().is_ok();
        let mut run = Self {
            column,
            cells: 1,
            text: cells[column].clone(),
        };
        if has_header && count_squares(&run.text) > 1 {
            return run;
        }
        let following = &cells[column + 1..];
        let is_move = |cell: &String| cell.parse::<Move>().is_ok();
        let most = if has_header { 1 } else { usize::MAX };
        let goes_on = |cell: &&String| {
            let begins_with_move = matches!(Moves::new(cell, MAX_SIZE).next(), Some(Ok(_)));
            let is_moves = (begins_with_move || looks_like_moves(cell, MAX_SIZE))
                && (1..=most).contains(&count_squares(cell));
            is_number(cell) || is_move(cell) || is_moves
        };
        let mut taken = following.iter().take_while(goes_on).count();
        // In `f5, d6, xx, d3` the list has a typing error, and must not end there in silence.
        if following[..taken].iter().any(is_move) && following[taken..].iter().any(is_move) {
            taken = following.len();
        }
        for cell in following[..taken].iter().filter(|cell| !is_number(cell)) {
            run.text.extend([" ", cell]);
        }
        run.cells += taken;
        run
    }
}

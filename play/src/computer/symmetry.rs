//! The eight ways to turn and mirror a board.

use searchbench_engines::othello::{Position, Square};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub(crate) const ALL: [Self; 8] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];

    /// The turned board.
    pub(crate) fn view(self, position: &Position) -> Position {
        let size = position.size();
        Position::from_fn(size, position.side(), |square| {
            position.disc(self.source(square, size))
        })
        .expect("the size is that of a position")
    }

    /// The square of the real board that appears at `square` in the turned one.
    pub(crate) fn source(self, square: Square, size: usize) -> Square {
        let mirror = |line: usize, bit: u8| match self.0 & bit {
            0 => line,
            _ => size - 1 - line,
        };
        let (row, column) = (mirror(square.row(), 1), mirror(square.column(), 2));
        let turned = match self.0 & 4 {
            0 => Square::new(row, column),
            _ => Square::new(column, row),
        };
        turned.expect("a symmetry keeps squares on the board")
    }
}

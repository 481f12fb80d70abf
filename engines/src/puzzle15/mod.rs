//! The 15-puzzle: the fewest moves that put a board in order, found by IDA*.
//!
//! ```
//! use searchbench_engines::Context;
//! use searchbench_engines::puzzle15::{Board, Puzzle15};
//!
//! let board: Board = "1 5 2 3  4 _ 6 7  8 9 10 11  12 13 14 15".parse()?;
//! let context = Context::new(2)?;
//! let engine = Puzzle15::ladder().select_for(None, &board)?;
//! let outcome = engine.prepare(&board, &context)?.run(&context)?;
//! assert_eq!((outcome.answer, outcome.witness.moves.as_str()), (2, "UL"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batched;
mod board;
mod conflicts;
mod entry;
mod korf;
mod patterns;
mod problem;
mod reader;
mod tabled;
mod trail;
mod tree;

pub use board::Board;
pub use problem::{Puzzle15, Solution};
pub use reader::MAX_BOARDS;

use self::conflicts::Conflicts;
use self::tabled::Tabled;
use self::tree::{Manhattan, Slides};
use crate::Ladder;
use crate::tree::{Strategy, deepen};

impl Puzzle15 {
    /// The engines, from the plainest up.
    pub fn ladder() -> Ladder<Self> {
        let conflicts = deepen::<Self, _>(|board| Slides::new(board, Conflicts))
            .one(Strategy::Stealing)
            .named(
                "conflicts",
                "adds two moves for each tile that must leave its line",
            )
            .builds_on("stealing");
        Ladder::new()
            .with_all(deepen::<Self, _>(|board| Slides::new(board, Manhattan)))
            .with(conflicts)
            .with(Tabled::Patterns)
            .with(Tabled::Mirror)
            .with(Tabled::Batched)
    }
}

//! Othello: the rules, the formats, and engines for perft, search, solving and self-play.

mod notation;
mod position;
mod square;

pub use position::{BadSize, IllegalMove, Position};
pub use square::{BadMove, Color, MAX_SIZE, Move, Square};

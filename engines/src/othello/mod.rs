//! Othello: the rules, the formats, and engines for perft, search, solving and self-play.

mod bitboard;
pub mod formats;
mod generate;
mod notation;
mod perft;
mod position;
mod problems;
mod square;

pub use generate::Generator;
pub use position::{BadSize, IllegalMove, Position};
pub use problems::{
    Eval, Game, GameInstance, Goal, Line, MAX_DEPTH, Perft, PerftInstance, Search, SearchInstance,
    Solve, SolveInstance, Transcript,
};
pub use square::{BadMove, Color, MAX_SIZE, Move, Square};

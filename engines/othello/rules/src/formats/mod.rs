//! Positions and games as people have them.
//!
//! One [`Reader`] tells the format from the content: position strings, board diagrams, OBF files,
//! transcripts, tables, PGN, GGF, SGF and WTHOR. [`Diagram`] and [`Obf`] write what it reads back.
//!
//! ```
//! use searchbench_othello_rules::formats::{Obf, Reader};
//!
//! let file = "Two openings\nf5d6c3\n1. F5 f6 % diagonal\n";
//! for record in Reader::new(file.as_bytes()) {
//!     println!("{}", Obf::new(record?.position(), &[]));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod comments;
mod diagram;
mod fault;
mod fen;
mod games;
mod ggf;
mod obf;
mod pgn;
mod properties;
mod property;
mod prose;
mod reader;
mod record;
mod remarks;
mod replay;
mod row;
mod sgf;
mod table;
mod text;
mod transcript;
mod wthor;

pub use diagram::Diagram;
pub use fault::{Malformed, Place, ReadError};
pub use obf::Obf;
pub use reader::Reader;
pub use record::{MAX_RECORD_BYTES, Record};
pub use replay::Replay;

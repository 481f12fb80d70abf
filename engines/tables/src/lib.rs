#![doc = include_str!("../README.md")]

mod cells;
mod fault;
mod lines;
mod table;
mod text;

pub use cells::{Cells, DELIMITERS, Splitter, column_name};
pub use fault::{Fault, quoted};
pub use lines::{Line, Lines, MAX_LINE_BYTES};
pub use table::{Row, Table};
pub use text::{decode, has_byte_order_mark, is_invisible, utf8, visible};

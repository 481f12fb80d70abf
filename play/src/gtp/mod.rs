//! The Go Text Protocol, as Othello programs speak it: both ends.

mod controller;
mod engine;
mod family;

pub(crate) use controller::Program;
pub(crate) use engine::serve;

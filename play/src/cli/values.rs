//! Values that several subcommands take.

use anyhow::{Context, Result};
use searchbench_engines::othello::{Color, Position};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Side {
    Black,
    White,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Black => Self::Black,
            Side::White => Self::White,
        }
    }
}

pub(super) fn size(text: &str) -> Result<usize> {
    let size = text.parse().context("use 4, 6, 8, 10 or 12")?;
    Position::start(size)?;
    Ok(size)
}

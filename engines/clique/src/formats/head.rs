//! A file's first lines, which tell its format and its layout.

use searchbench_tables::{Fault, Lines, visible};

use super::words::Words;

/// How much of a file is looked at, at most.
pub(super) const BYTES: usize = 256 << 10;
const LINES: usize = 4000;

/// The first lines of a file.
pub(super) struct Head {
    pub lines: Vec<String>,
    /// Whether they are all of it.
    pub is_whole: bool,
}

impl Head {
    pub(super) fn new(start: &[u8]) -> Result<Self, Fault> {
        let (mut input, mut lines) = (Lines::new(start), Vec::new());
        while let Some(line) = input.next_line()?.filter(|_| lines.len() < LINES) {
            if line.is_ended || start.len() < BYTES {
                lines.push(visible(&line.text()));
            }
        }
        let is_whole = start.len() < BYTES && lines.len() < LINES;
        Ok(Self { lines, is_whole })
    }

    /// The words of each line that is not blank or a comment, with the line's index.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, Words<'_>)> + Clone {
        let rows = self.lines.iter().map(|line| Words(line.as_bytes()));
        (rows.enumerate()).filter(|(_, words)| words.clone().next().is_some())
    }
}

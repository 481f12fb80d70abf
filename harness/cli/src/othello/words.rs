//! Numbers from the command line, and lines of play for people.

use searchbench_othello::{Line, MAX_DEPTH};
use searchbench_results::units::listed;
use serde::Deserialize;

use crate::number::whole;
use crate::single::Solved;

pub(super) fn depth(text: &str) -> Result<u32, String> {
    whole(text, 0..=MAX_DEPTH)
}

pub(super) fn empties(text: &str) -> Result<u32, String> {
    whole(text, 0..=144)
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    let even = whole(text, 4..=12).ok().filter(|size| size % 2 == 0);
    even.ok_or_else(|| "use 4, 6, 8, 10 or 12".to_owned())
}

/// The witness of a search or a solve.
pub(super) fn line_of(solved: &Solved) -> serde_json::Result<Line> {
    Line::deserialize(&solved.solution.witness)
}

/// ` with a2, then b1 c1`, to follow a score.
pub(super) fn with_line(line: &Line) -> String {
    match (line.best, listed(line.pv.iter().skip(1)).as_str()) {
        (None, _) => String::new(),
        (Some(best), "") => format!(" with {best}"),
        (Some(best), rest) => format!(" with {best}, then {rest}"),
    }
}

//! Positions that engines tend to get wrong.

use crate::othello::Position;

/// The smallest first.
const POSITIONS: &[(&str, &str)] = &[
    ("full-board", "XXXXXXXXXOOOOOOO O"),
    ("wipe-out", "-----XX--XX--X-- O"),
    ("must-pass", "OX-------------- X"),
    ("start-4x4", "-----OX--XO----- X"),
    (
        "start",
        "---------------------------OX------XO--------------------------- X",
    ),
];

fn positions() -> impl Iterator<Item = (&'static str, Position)> {
    let parse = |&(label, text): &(&'static str, &str)| {
        (label, text.parse().expect("the table is well formed"))
    };
    POSITIONS.iter().map(parse)
}

/// Every position at each of `depths`, with a label.
pub(super) fn at_depths(depths: &[u32]) -> impl Iterator<Item = (String, Position, u32)> {
    depths.iter().flat_map(|&depth| {
        positions().map(move |(label, position)| (format!("{label}-d{depth}"), position, depth))
    })
}

/// The positions that can be solved without pruning.
pub(super) fn endgames() -> impl Iterator<Item = (&'static str, Position)> {
    positions().filter(|(_, position)| position.size() == 4 || position.empties() <= 9)
}

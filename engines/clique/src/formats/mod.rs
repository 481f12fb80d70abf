//! Graph files, as people have them. Each streams through once, so time and memory are linear.

mod detect;
mod dimacs;
mod edges;
mod foreign;
mod format;
mod gzip;
mod head;
mod metis;
mod mtx;
mod remarks;
mod swar;
mod words;

use std::io::{BufRead, Read};

use searchbench_tables::{Fault, Lines};

use super::graph::Graph;
pub(super) use dimacs::write;
pub(super) use format::{Format, split_name};
use head::Head;
use remarks::Note;

/// Reads a file in the `chosen` format. Without one its content decides, and where that leaves two
/// readings, the format that its name has `suggested`.
pub(super) fn read(
    file: Box<dyn BufRead>,
    chosen: Option<Format>,
    suggested: Option<Format>,
    note: Note,
) -> Result<Graph, Fault> {
    let mut input = gzip::unpacked(file)?;
    let mut start = Vec::new();
    (input.by_ref().take(head::BYTES as u64)).read_to_end(&mut start)?;
    if let Some(preamble) = dimacs::binary::preamble(&start) {
        return dimacs::binary::read(start.as_slice().chain(input), preamble, note);
    }
    foreign::check_is_text(&start)?;
    let head = Head::new(&start)?;
    let format = chosen.map_or_else(|| detect::format(&head, suggested), Ok)?;
    let input: &mut dyn Read = &mut start.as_slice().chain(input);
    match format {
        Format::Dimacs => dimacs::text::read(Lines::new(input), note),
        Format::Edges => edges::read(Lines::new(input), &head, chosen.is_some(), note),
        Format::Mtx => mtx::read(Lines::new(input), note),
        Format::Metis => metis::read(Lines::with_limit(input, metis::MAX_LINE_BYTES), note),
    }
}

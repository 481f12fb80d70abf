//! The binary form: a line with the length of a preamble, that preamble as text, and a matrix of bits.

use std::io::Read;
use std::ops::Range;

use searchbench_tables::{Fault, Lines};

use super::text::Reader;
use crate::formats::remarks::Note;
use crate::graph::Graph;
use crate::names::Names;

/// Where the preamble lies, if a file with this `start` is binary.
pub(crate) fn preamble(start: &[u8]) -> Option<Range<usize>> {
    let end = start.iter().take(12).position(|&byte| byte == b'\n')?;
    let length: usize = str::from_utf8(&start[..end]).ok()?.trim().parse().ok()?;
    let preamble = start[end + 1..].get(..length)?;
    let is_header = |line: &[u8]| line.starts_with(b"p edge") || line.starts_with(b"p col");
    let has_header = preamble.split(|&byte| byte == b'\n').any(is_header);
    has_header.then_some(end + 1..end + 1 + length)
}

/// Row `u` has the bits of vertices 0 to `u`, the highest bit of a byte first, in whole bytes.
pub(crate) fn read(
    mut input: impl Read,
    preamble: Range<usize>,
    note: Note,
) -> Result<Graph, Fault> {
    let mut bytes = vec![0; preamble.end];
    input.read_exact(&mut bytes)?;
    let mut reader = Reader::scan(Lines::new(&mut &bytes[preamble]), note)?;
    let ((vertices, _), line) = (reader.header()?, reader.line + 1);
    let fault = |cause| Fault::Line(line, cause);
    for u in 0..vertices {
        bytes.clear();
        let mut row = input.by_ref().take(u as u64 / 8 + 1);
        if row.read_to_end(&mut bytes)? <= u / 8 {
            return Err(fault(format!(
                "the binary matrix is cut off after {u} of its {vertices} rows"
            )));
        }
        for v in (0..u).filter(|v| bytes[v / 8] & 0x80 >> (v % 8) != 0) {
            (reader.edges.push(u as u32, v as u32)).map_err(|cause| fault(cause.into()))?;
        }
    }
    if input.read(&mut [0])? > 0 {
        return Err(fault(format!(
            "the binary matrix is too long for {vertices} vertices"
        )));
    }
    Graph::from_list(vertices, reader.edges, Names::default()).map_err(fault)
}

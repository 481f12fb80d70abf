//! METIS: a line `N M`, and then a line for each vertex with its neighbours, counted from 1. A blank
//! line is a vertex without any, and a comment begins with `%`.
//!
//! The three digits of a third number in the header tell whether each line begins with a size, whether
//! weights follow that, and whether each neighbour has a weight. A fourth counts a vertex's weights.

use std::collections::HashSet;
use std::io::Read;

use searchbench_tables::{Fault, Lines};

use super::head::Head;
use super::remarks::{Note, WEIGHTS};
use super::words::Words;
use crate::edge_list::{Edges, check_size};
use crate::graph::Graph;
use crate::names::Names;

/// Room for a vertex with ten million neighbours.
pub(super) const MAX_LINE_BYTES: usize = 100_000_000;

struct Header {
    vertices: u64,
    edges: u64,
    /// How many numbers come before a vertex's neighbours.
    leading: usize,
    has_edge_weights: bool,
}

impl Header {
    fn parse(words: Words) -> Option<Self> {
        let (vertices, edges, code, weights) = match words.numbers()?[..] {
            [vertices, edges] => (vertices, edges, 0, 1),
            [vertices, edges, code] => (vertices, edges, code, 1),
            [vertices, edges, code, weights @ ..1000] => (vertices, edges, code, weights.max(1)),
            _ => return None,
        };
        let header = Self {
            vertices,
            edges,
            leading: (code / 100 + code / 10 % 10 * weights) as usize,
            has_edge_weights: code % 10 == 1,
        };
        matches!(code, 0 | 1 | 10 | 11 | 100 | 101 | 110 | 111).then_some(header)
    }

    fn neighbours(&self, line: &[u8]) -> impl Iterator<Item = Result<u32, String>> {
        let (mut words, vertices) = (Words(line), self.vertices.min(u32::MAX.into()) as usize);
        words.by_ref().take(self.leading).for_each(drop);
        std::iter::from_fn(move || {
            let neighbour = words.next_inlined()?;
            if self.has_edge_weights {
                words.next();
            }
            Some(neighbour.vertex(vertices))
        })
    }
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'%' | b'#', ..])
}

/// Whether the line is a title, or has no words, and so is not yet the header.
fn is_above_header(mut words: Words) -> bool {
    words.next().is_none_or(|word| word.value.is_none())
}

pub(super) fn read(mut lines: Lines<&mut dyn Read>, note: Note) -> Result<Graph, Fault> {
    let (header, vertices, mut last_line) = loop {
        let missing = "METIS begins with a line `N M`, the numbers of vertices and edges";
        let line = lines
            .next_line()?
            .ok_or_else(|| Fault::File(missing.into()))?;
        if !is_above_header(Words(line.bytes)) {
            let header = Header::parse(Words(line.bytes)).ok_or_else(|| line.fault(missing))?;
            let vertices = check_size(header.vertices).map_err(|cause| line.fault(cause))?;
            break (header, vertices, line.number);
        }
    };
    // Each edge is listed at both its vertices, and is kept at the higher. One adds its hash to
    // `unpaired` and the other subtracts it, so a sum that is not zero shows an edge with one end.
    let (mut edges, mut unpaired, mut loops, mut u) = (Edges::default(), 0_u64, 0, 0);
    while let Some(line) = lines.next_line()? {
        if is_comment(line.bytes) || u == vertices as u32 && Words(line.bytes).next().is_none() {
            continue;
        }
        if u == vertices as u32 {
            return Err(line.fault(format!(
                "there are more lines than the {vertices} vertices of the METIS header; a blank line is a vertex too"
            )));
        }
        for neighbour in header.neighbours(line.bytes) {
            match neighbour.map_err(|cause| line.fault(format!("as METIS, {cause}")))? {
                v if v == u => loops += 1,
                v if v > u => unpaired = unpaired.wrapping_add(hash(v, u)),
                v => {
                    unpaired = unpaired.wrapping_sub(hash(u, v));
                    edges.push(u, v).map_err(|cause| line.fault(cause))?;
                }
            }
        }
        (u, last_line) = (u + 1, line.number);
    }
    let (listed, announced) = (edges.0.len() as u64, header.edges);
    let is_all = (listed..=listed + loops).contains(&announced) || announced == 2 * listed + loops;
    // Editors drop blank lines at the end, so lines may be missing if no edge is.
    if (u as usize) < vertices && (unpaired != 0 || !is_all) {
        let cause = format!("the METIS file is cut off after {u} of its {vertices} vertices");
        return Err(Fault::Line(last_line, cause));
    }
    if unpaired != 0 {
        let cause = "METIS lists each edge at both its vertices, counted from 1, and this file does not; \
                     it may be cut off, or have lost or gained a blank line";
        return Err(Fault::Line(last_line, cause.into()));
    }
    if !is_all {
        note(&format!(
            "it has {listed} edges, and not the {announced} of its header"
        ));
    }
    if header.leading > 0 || header.has_edge_weights {
        note(WEIGHTS);
    }
    Graph::from_list(vertices, edges, Names::default()).map_err(Fault::File)
}

/// Mixes the two vertices well enough that different lists of edges have different sums.
fn hash(higher: u32, lower: u32) -> u64 {
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(u64::from(higher) << 32 | u64::from(lower)))
}

/// How well the start of a file reads as METIS.
pub(super) enum Fit {
    Not,
    /// Its lists agree with each other, but not with the counts of its header.
    Partly,
    Well,
}

/// The header, and the lines of the vertices.
fn split(head: &Head) -> Option<(Header, impl Iterator<Item = &[u8]>)> {
    let (index, words) = head
        .rows()
        .find(|(_, words)| !is_above_header(words.clone()))?;
    let lines = head.lines[index + 1..].iter().map(String::as_bytes);
    Some((
        Header::parse(words)?,
        lines.filter(|line| !is_comment(line)),
    ))
}

/// Whether the file could be a faulty METIS file. It cannot if it has no such header, or if its lines
/// all have the same width and outnumber the vertices, as those of an edge list do.
pub(super) fn may_be(head: &Head) -> bool {
    split(head).is_some_and(|(header, lines)| {
        let widths = Vec::from_iter(lines.map(|it| Words(it).count()).filter(|&it| it > 0));
        widths.len() as u64 <= header.vertices || widths.iter().any(|&width| width != widths[0])
    })
}

pub(super) fn fit(head: &Head) -> Fit {
    let Some((header, lines)) = split(head) else {
        return Fit::Not;
    };
    let (mut arcs, mut rows) = (HashSet::new(), 0);
    for line in lines {
        for neighbour in header.neighbours(line) {
            match neighbour {
                Ok(v) if u64::from(rows) < header.vertices => arcs.insert((rows, v)),
                _ => return Fit::Not,
            };
        }
        rows += 1;
    }
    if !(arcs.iter()).all(|&(u, v)| v >= rows || arcs.contains(&(v, u))) {
        return Fit::Not;
    }
    // The first lines of a large file stand for all.
    let scale = match head.is_whole {
        true => 1.0,
        false => header.vertices as f64 / f64::from(rows),
    };
    let has_loops = arcs.iter().any(|(u, v)| u == v);
    match (arcs.len() as f64 * scale).round() == 2.0 * header.edges as f64 && !has_loops {
        true if arcs.iter().all(|&(_, v)| v < rows) || !head.is_whole => Fit::Well,
        _ => Fit::Partly,
    }
}

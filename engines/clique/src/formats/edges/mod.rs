//! Edge lists: a line for each edge, with its two vertices as numbers or names.
//!
//! Comments begin with `#`, `%` or `//`. Titles, a header and the counts of vertices and edges may
//! stand above the first edge. Further columns are weights, and are ignored.

mod cells;
mod counts;
mod dictionary;
mod header;
mod layout;
mod plain;
mod row;
mod shape;
mod spelling;
mod vertices;

use std::io::Read;

use searchbench_tables::{Fault, Lines, Splitter, quoted};

use super::head::Head;
use super::remarks::{Note, WEIGHTS};
use crate::edge_list::check_size;
use crate::graph::Graph;
use crate::names::Names;
pub(super) use layout::Layout;
use plain::Plain;
use vertices::{List, ListBuilder};

/// Reads a file that begins with `head`. If the user `has_chosen` this format, fewer doubts are raised.
pub(super) fn read(
    lines: Lines<&mut dyn Read>,
    head: &Head,
    has_chosen: bool,
    note: Note,
) -> Result<Graph, Fault> {
    let layout = Layout::new(head, has_chosen)?;
    let check = |line, vertices| check_size(vertices).map_err(|cause| Fault::Line(line, cause));
    let mut counts = layout.counts;
    (counts.map(|(vertices, _)| check(layout.first_line - 1, vertices))).transpose()?;
    let (mut list, has_weights, last_line) = scan(lines, &layout, note)?;
    if let Some(pair) = layout.first_pair.filter(|_| !list.edges.0.is_empty())
        && counts::fit(pair, &list, &layout)
    {
        if layout.width == 2 {
            let (rest, is_settled) = (&list.edges.0[1..], has_weights || has_chosen);
            counts::check_doubt(pair, rest, layout.first_line, is_settled, note)?;
        }
        list.drop_first();
        counts = Some((pair[0], Some(pair[1])));
    }
    let (listed, counted) = (list.edges.0.len() as u64, counts.and_then(|it| it.1));
    counts::check_edges(listed, counted, head, note)
        .map_err(|cause| Fault::Line(last_line, cause))?;
    if has_weights {
        note(WEIGHTS);
    }
    let counted = counts.map(|(vertices, _)| check(layout.first_line, vertices));
    let (vertices, edges, names) = list.numbered(counted.transpose()?).map_err(Fault::File)?;
    let graph = Graph::from_list(vertices, edges, names).map_err(Fault::File)?;
    if let Names::Words(words) = &*graph.names {
        spelling::remark(words).inspect(|remark| note(remark));
        if !layout.is_numeric && layout.header.is_empty() {
            header::remark(&graph, words, head, layout.first_line).inspect(|remark| note(remark));
        }
    }
    Ok(graph)
}

/// The edges, whether any has a weight, and the number of the last one's line.
fn scan(
    mut lines: Lines<&mut dyn Read>,
    layout: &Layout,
    note: Note,
) -> Result<(List, bool, u64), Fault> {
    for _ in 1..layout.first_line {
        lines.next_line()?;
    }
    let (plain, mut splitter) = (Plain::new(layout), Splitter::default());
    let (mut list, mut has_weights, mut last_line) = (ListBuilder::default(), false, 1);
    let mut expects_numbers = layout.is_numeric;
    while let Some(line) = lines.next_row(&mut splitter, layout.delimiter)? {
        let fault = |cause: String| line.fault(cause);
        if let Some((names, has_weight)) = plain.edge(line.bytes) {
            list.push(names).map_err(fault)?;
            (has_weights, last_line) = (has_weights | has_weight, line.number);
            continue;
        }
        if line.bytes.is_empty() {
            continue;
        }
        let edge = row::edge(&line.text(), layout, &mut splitter).map_err(fault)?;
        let Some((names, has_weight)) = edge else {
            continue;
        };
        let is_word = |name: &&String| !name.bytes().all(|byte| byte.is_ascii_digit());
        if expects_numbers && let Some(name) = names.iter().find(is_word) {
            let (number, name) = (line.number, quoted(name));
            note(&format!(
                "{name} on line {number} is no number, and is read as a vertex's name"
            ));
            expects_numbers = false;
        }
        list.push_texts(&names).map_err(fault)?;
        (has_weights, last_line) = (has_weights | has_weight, line.number);
    }
    Ok((list.finish().map_err(Fault::File)?, has_weights, last_line))
}

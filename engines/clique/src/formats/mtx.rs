//! Matrix Market's coordinate format: a banner, a line `ROWS COLUMNS ENTRIES`, and a line for each
//! entry, counted from 1. Every entry is an edge, whatever its value and its side of the diagonal.

use std::io::Read;

use searchbench_tables::{Fault, Line, Lines};

use super::remarks::{MAY_BE_CUT, Note, WEIGHTS};
use super::words::{Words, may_be_cut};
use crate::edge_list::{Edges, check_size};
use crate::graph::Graph;
use crate::names::Names;

pub(super) fn read(mut lines: Lines<&mut dyn Read>, note: Note) -> Result<Graph, Fault> {
    let (vertices, announced, mut last_line) = loop {
        let cut_off =
            || Fault::File("there is no line `ROWS COLUMNS ENTRIES`; it may be cut off".into());
        let line = lines.next_line()?.ok_or_else(cut_off)?;
        if let Some((vertices, entries)) = header(&line).map_err(|cause| line.fault(cause))? {
            break (vertices, entries, line.number);
        }
    };
    let (mut edges, mut has_weights) = (Edges::default(), false);
    while let Some(line) = lines.next_line()? {
        let mut words = Words(line.bytes);
        let edge = words.edge(vertices);
        if edge.is_err() && Words(line.bytes).next().is_none() {
            continue;
        }
        let [u, v] = edge.map_err(|cause| line.fault(cause))?;
        edges.push(u, v).map_err(|cause| line.fault(cause))?;
        match words.next() {
            Some(_) => has_weights = true,
            None if may_be_cut(&line, u64::from(v) + 1, vertices) => note(MAY_BE_CUT),
            None => {}
        }
        last_line = line.number;
    }
    let listed = edges.0.len() as u64;
    if listed < announced {
        let cause = format!(
            "the file is cut off after {listed} of its {announced} entries; if it is whole, correct its header"
        );
        return Err(Fault::Line(last_line, cause));
    }
    if listed > announced {
        note(&format!(
            "it has {listed} entries, and not the {announced} of its header"
        ));
    }
    if has_weights {
        note(WEIGHTS);
    }
    Graph::from_list(vertices, edges, Names::default()).map_err(Fault::File)
}

/// The numbers of vertices and entries, unless the line is a comment or a title.
fn header(line: &Line) -> Result<Option<(usize, u64)>, String> {
    let text = line.text().to_lowercase();
    if text.contains("%matrixmarket") && text.contains("array") {
        return Err("this is a dense Matrix Market `array`; save it as `coordinate`".into());
    }
    let words = Vec::from_iter(Words(line.bytes));
    match &words[..] {
        _ if !words.first().is_some_and(|it| it.bytes[0].is_ascii_digit()) => Ok(None),
        [rows, columns, entries] => match (rows.number()?, columns.number()?) {
            (rows, columns) if rows == columns => Ok(Some((check_size(rows)?, entries.number()?))),
            (rows, columns) => Err(format!(
                "the matrix has {rows} rows and {columns} columns, and that of a graph is square"
            )),
        },
        _ => {
            Err("the line is not Matrix Market's `ROWS COLUMNS ENTRIES`; it may be cut off".into())
        }
    }
}

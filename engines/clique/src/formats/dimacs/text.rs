//! The lines of a text file, or of a binary file's preamble.

use std::io::Read;

use searchbench_tables::{Fault, Line, Lines, quoted};

use super::count;
use crate::edge_list::{Edges, check_size};
use crate::formats::remarks::{MAY_BE_CUT, Note, WEIGHTS};
use crate::formats::words::{Word, Words, may_be_cut};
use crate::graph::Graph;

/// What a `p` line may call a graph: the words of DIMACS, and then those of PACE's challenges.
pub(crate) const KINDS: [&str; 13] = [
    "edge", "edges", "col", "clq", "clique", "sp", "td", "tw", "tdp", "tww", "cep", "ds", "vc",
];

pub(crate) fn read(lines: Lines<&mut dyn Read>, note: Note) -> Result<Graph, Fault> {
    let reader = Reader::scan(lines, note)?;
    let (vertices, announced) = reader.header()?;
    count::checked_graph(vertices, reader.edges, announced, note)
        .map_err(|cause| Fault::Line(reader.line, cause))
}

#[derive(Default)]
pub(super) struct Reader {
    /// How many vertices and edges the `p` line announced.
    header: Option<(usize, Option<u64>)>,
    pub edges: Edges,
    /// The number of the last line that was not blank.
    pub line: u64,
    has_weights: bool,
}

impl Reader {
    pub(super) fn scan(mut lines: Lines<&mut dyn Read>, note: Note) -> Result<Self, Fault> {
        let mut reader = Self::default();
        while let Some(line) = lines.next_line()? {
            reader
                .push(&line, note)
                .map_err(|cause| line.fault(cause))?;
        }
        if reader.has_weights {
            note(WEIGHTS);
        }
        Ok(reader)
    }

    #[inline]
    fn push(&mut self, line: &Line, note: Note) -> Result<(), String> {
        let mut words = Words(line.bytes);
        let Some(kind) = words.next_inlined() else {
            return Ok(());
        };
        self.line = line.number;
        let has_header = self.header.is_some();
        match kind.bytes {
            b"e" | b"E" => return self.push_edge(words, line, None),
            b"a" if has_header => return self.push_edge(words, line, Some(note)),
            _ if has_header && kind.value.is_some() => {
                return self.push_edge(Words(line.bytes), line, Some(note));
            }
            b"p" | b"P" => return self.push_header(words),
            b"n" | b"N" => self.has_weights = true,
            // A vertex with one number has a weight, and with more it has coordinates.
            b"v" | b"V" => self.has_weights |= words.count() == 2,
            // The format's other descriptors give the geometry and a generator's settings.
            b"d" | b"x" | [b'c' | b'C', ..] => {}
            // Above the `p` line, any other words are a title.
            _ if !has_header => {}
            _ => {
                return Err(format!(
                    "{} is not a DIMACS line; write an edge as `e 1 2`, and begin a comment with `c`",
                    quoted(&line.text())
                ));
            }
        }
        Ok(())
    }

    fn push_header(&mut self, words: Words) -> Result<(), String> {
        if self.header.is_some() {
            return Err("this is a second `p` line; a file holds one graph".into());
        }
        let mut words = words.peekable();
        let kind = words.next_if(|word| word.bytes[0].is_ascii_alphabetic());
        if let Some(kind) = kind.filter(|kind| !kind.is_one_of(&KINDS)) {
            let kind = kind.quoted();
            return Err(format!(
                "the format is {kind}, not `edge`, `col` or PACE's `td`"
            ));
        }
        let vertices = words
            .next()
            .ok_or("the `p` line has no size; write `p edge N M`")?;
        let edges = words.next().as_ref().map(Word::number).transpose()?;
        self.header = Some((check_size(vertices.number()?)?, edges));
        Ok(())
    }

    /// A last line without a line end may be cut off. That gets a remark if there is a `note`, as for
    /// PACE's files, which often lack the line end. Otherwise it is refused.
    #[inline]
    fn push_edge(
        &mut self,
        mut words: Words,
        line: &Line,
        note: Option<Note>,
    ) -> Result<(), String> {
        let (vertices, _) = self
            .header
            .ok_or("an edge comes before the line `p edge N M`")?;
        let [u, v] = words.edge(vertices)?;
        self.edges.push(u, v)?;
        match words.next() {
            Some(word) if word.is_real() => self.has_weights = true,
            // Where a line end was lost, a second edge would otherwise be dropped.
            Some(word) if word.bytes == b"e" => {
                return Err("the line has two edges; put one on a line".into());
            }
            Some(_) => {}
            None => match (may_be_cut(line, u64::from(v) + 1, vertices), note) {
                (false, _) => {}
                (true, Some(note)) => note(MAY_BE_CUT),
                (true, None) => {
                    return Err(format!(
                        "the file may be cut off inside the last number of {}; if it is whole, end that line",
                        quoted(&line.text())
                    ));
                }
            },
        }
        Ok(())
    }

    pub(super) fn header(&self) -> Result<(usize, Option<u64>), Fault> {
        let cause =
            "there is no line `p edge N M`, so this is not a DIMACS graph, or it is cut off";
        (self.header).ok_or_else(|| Fault::Line(self.line.max(1), cause.into()))
    }
}

//! A table with named columns, wherever its header is and whatever parts its cells.

use std::io::Read;

use crate::{Cells, DELIMITERS, Fault, Lines, Splitter, column_name};

/// How many lines of titles and remarks may stand above the header.
const HEAD_LINES: u64 = 400;

/// Hands out the rows under a header one by one, so that no file has to fit in memory.
pub struct Table<R> {
    lines: Lines<R>,
    splitter: Splitter,
    delimiter: char,
    header: Vec<String>,
    names: Vec<String>,
    /// The place of a required column, by which a repeated header is known.
    key: usize,
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The line on which it begins.
    pub line: u64,
    /// False if the file ends inside it.
    pub is_ended: bool,
    /// Its cells by their places.
    pub cells: Cells<'a>,
    names: &'a [String],
}

impl<'a> Row<'a> {
    /// The cell under `column`, which is empty if the file has no such column.
    pub fn cell(&self, column: &str) -> &'a str {
        let place = self.names.iter().position(|name| name == column);
        place.map_or("", |place| self.cells.get(place))
    }

    /// The fault of this row.
    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault::Line(self.line, cause.to_string())
    }
}

impl<R: Read> Table<R> {
    /// Reads up to the header, which is the first line that names the `required` columns under one of
    /// the [`DELIMITERS`]. Columns are spelled as [`column_name`] gives them.
    ///
    /// # Errors
    /// There is no such line, or it names a `required` or an `optional` column twice.
    pub fn open(input: R, required: &[&str], optional: &[&str]) -> Result<Self, Fault> {
        let (mut lines, mut splitter) = (Lines::new(input), Splitter::default());
        let mut fewest_missing = required.to_vec();
        while let Some(line) = lines.next_line()?.filter(|line| line.number <= HEAD_LINES) {
            if line.bytes.starts_with(b"PK\x03\x04") {
                return Err(Fault::File("it is a workbook; save it as CSV".to_owned()));
            }
            for delimiter in DELIMITERS {
                let header = splitter.cells(&line.text(), delimiter).to_vec();
                let names = Vec::from_iter(header.iter().map(|cell| column_name(cell)));
                let count = |column: &str| names.iter().filter(|name| *name == column).count();
                let missing = Vec::from_iter(required.iter().copied().filter(|it| count(it) == 0));
                if !missing.is_empty() {
                    fewest_missing = std::cmp::min_by_key(fewest_missing, missing, Vec::len);
                    continue;
                }
                if let Some(column) = required.iter().chain(optional).find(|it| count(it) > 1) {
                    return Err(line.fault(format!("two columns are named `{column}`; rename one")));
                }
                let key = names.iter().position(|name| required.contains(&&**name));
                return Ok(Self {
                    lines,
                    splitter,
                    delimiter,
                    header,
                    names,
                    key: key.unwrap_or_default(),
                });
            }
        }
        let missing = fewest_missing.join("`, `");
        Err(Fault::File(format!(
            "it needs a header that has `{missing}`"
        )))
    }

    /// What parts the cells.
    pub fn delimiter(&self) -> char {
        self.delimiter
    }

    /// The header's cells, as they were written.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// Where `column` is among a row's cells, if the file has it.
    pub fn place(&self, column: &str) -> Option<usize> {
        self.names.iter().position(|name| name == column)
    }

    /// The next row that is neither blank nor the header again.
    ///
    /// # Errors
    /// The input fails, a quote is never closed, or the row has more cells than the header.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Fault> {
        let (splitter, delimiter, width) = (&mut self.splitter, self.delimiter, self.names.len());
        let (line, is_ended) = loop {
            let Some(row) = self.lines.next_row(splitter, Some(delimiter))? else {
                return Ok(None);
            };
            let cells = splitter.cells(&row.text(), delimiter);
            let is_name = |(cell, name): (&str, &String)| column_name(cell) == *name;
            let is_header = cells
                .get(self.key)
                .eq_ignore_ascii_case(&self.header[self.key])
                && cells.iter().zip(&self.names).all(is_name);
            if cells.is_blank() || is_header {
                continue;
            }
            if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                return Err(row.fault(format!(
                    "the row has {} cells and the header {width}; put quotes around cells that hold `{}`",
                    cells.count(),
                    delimiter.escape_default()
                )));
            }
            break (row.number, row.is_ended);
        };
        Ok(Some(Row {
            line,
            is_ended,
            cells: self.splitter.latest(),
            names: &self.names,
        }))
    }
}

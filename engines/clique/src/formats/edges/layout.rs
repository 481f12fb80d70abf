//! How an edge list is laid out: what parts its columns, which two hold the vertices, and what
//! stands above its first edge.

use searchbench_tables::{Fault, Splitter};

use super::cells::{Row, cells, delimiter, is_marked, whole_number};
use super::{header, shape};
use crate::formats::head::Head;

pub(in crate::formats) struct Layout {
    /// `None` for spaces.
    pub delimiter: Option<char>,
    pub columns: [usize; 2],
    pub header: Vec<String>,
    /// The number of the line on which the edges begin.
    pub first_line: u64,
    /// How many cells the first edge has.
    pub width: usize,
    /// Whether the other edges have as many.
    pub is_uniform: bool,
    /// Whether the vertices are numbers, but for a few.
    pub is_numeric: bool,
    /// The numbers of vertices and edges, if lines above the edges can be nothing else.
    pub counts: Option<(u64, Option<u64>)>,
    /// The first line, if it is two numbers, and so may be the counts.
    pub first_pair: Option<[u64; 2]>,
}

impl Layout {
    /// Finds the layout in a file's first lines. If the user `has_chosen` this format, any further
    /// columns are taken for weights.
    pub(in crate::formats) fn new(head: &Head, has_chosen: bool) -> Result<Self, Fault> {
        let is_blank = |line: &str| {
            line.chars()
                .all(|it| it.is_whitespace() || ",;|\"-:".contains(it))
        };
        let lines = (1..).zip(head.lines.iter().map(String::as_str));
        let lines = Vec::from_iter(lines.filter(|(_, line)| !is_blank(line) && !is_marked(line)));
        let (delimiter, mut splitter) = (delimiter(&lines), Splitter::default());
        let mut split = |&(number, line): &(u64, &str)| {
            // The counts may be parted by spaces, whatever parts the edges.
            let is_spaced = line
                .bytes()
                .all(|byte| byte == b' ' || byte.is_ascii_digit());
            (
                number,
                cells(&mut splitter, line, delimiter.filter(|_| !is_spaced)),
            )
        };
        let mut rows: Vec<Row> = lines.iter().map(&mut split).collect();
        rows.retain(|(_, cells)| !cells.is_empty());

        let mut layout = Self {
            delimiter,
            columns: [0, 1],
            header: Vec::new(),
            first_line: head.lines.len() as u64 + 1,
            width: 2,
            is_uniform: true,
            is_numeric: false,
            counts: None,
            first_pair: None,
        };
        let mut body = &rows[..];
        let header = header::find(&rows, delimiter);
        if let Some((index, columns)) = header {
            (layout.columns, layout.header, body) =
                (columns, rows[index].1.clone(), &rows[index + 1..]);
        } else if delimiter == Some('|') && lines.iter().all(|(_, line)| line.starts_with('|')) {
            layout.columns = [1, 2];
        }
        body = layout.skip_titles(body);
        if header.is_none() {
            body = layout.take_counts(body, head.is_whole);
        }
        if let Some((number, cells)) = body.first() {
            (layout.first_line, layout.width) = (*number, cells.len());
            let edges = &body[usize::from(layout.first_pair.is_some())..];
            layout.is_uniform = edges.iter().all(|row| row.1.len() == edges[0].1.len());
            if header.is_none() && !has_chosen {
                // Among names, a third word may be a neighbour or half a name, unless every row has one.
                let is_table = delimiter.is_some() && layout.is_uniform;
                shape::check(edges, layout.columns, !layout.is_numeric && !is_table)?;
            }
        }
        // Under a header, rows of names that begin with `#` are edges, though they were left out here.
        if let Some((index, _)) = header.filter(|_| !layout.is_numeric) {
            layout.first_line = rows[index].0 + 1;
            if body.is_empty() {
                layout.width = layout.header.len();
            }
        }
        Ok(layout)
    }

    /// Whether one of a row's first so many `cells` is a weight, and so neither a vertex nor the
    /// row's own number.
    pub(super) fn has_weight_among(&self, cells: usize) -> bool {
        let is_index = |place| place == 0 && self.header.first().is_none_or(String::is_empty);
        (0..cells).any(|place| !self.columns.contains(&place) && !is_index(place))
    }

    /// Whether both vertices of a row are numbers.
    pub(super) fn has_numbers(&self, cells: &[String]) -> bool {
        let is_number = |cell: &String| {
            whole_number(cell).is_some()
                || !cell.is_empty() && cell.bytes().all(|it| it.is_ascii_digit())
        };
        self.columns
            .iter()
            .all(|&place| cells.get(place).is_some_and(is_number))
    }

    /// Finds out whether the vertices are numbers, and drops the titles: the lines above the first
    /// edge that have another shape than the edges. Above numbers, a line of words is the header.
    fn skip_titles<'a>(&mut self, rows: &'a [Row]) -> &'a [Row] {
        let width = rows.get(rows.len() * 3 / 4).map_or(2, |row| row.1.len());
        let is_count = |row: &Row| row.1.iter().all(|cell| whole_number(cell).is_some());
        let first_number = rows
            .iter()
            .position(|row| self.has_numbers(&row.1) || is_count(row));
        let (above, below) = rows.split_at(first_number.unwrap_or(rows.len()));
        let could_be_edge = |row: &&Row| row.1.len() == width && row.1[0] != "c";
        let named = below
            .iter()
            .filter(|row| !self.has_numbers(&row.1) && !is_count(row))
            .count();
        self.is_numeric = !below.is_empty()
            && above.iter().filter(could_be_edge).count() <= 1
            && named <= below.len() / 5;
        if self.is_numeric {
            if let Some((_, header)) = above
                .iter()
                .find(could_be_edge)
                .filter(|_| self.header.is_empty())
            {
                self.header.clone_from(header);
            }
            return below;
        }
        if !self.header.is_empty() {
            return rows;
        }
        let is_weight =
            |cell: &String| cell.starts_with('{') || cell.replace(',', ".").parse::<f64>().is_ok();
        let has_weight = |row: &Row| row.1.len() > 2 && row.1[2..].iter().all(is_weight);
        let is_edge = |row: &Row| match rows.last().is_some_and(has_weight) {
            true => {
                has_weight(row) || row.1.len() == 2 && !is_count(row) && self.delimiter.is_some()
            }
            false => row.1.len() == width || has_weight(row),
        };
        &rows[rows.iter().position(is_edge).unwrap_or(0)..]
    }

    /// Takes `N`, or `N` and `M` on two lines, or Matrix Market's `N N M` from the top.
    fn take_counts<'a>(&mut self, rows: &'a [Row], is_whole: bool) -> &'a [Row] {
        let numbers = |index: usize| -> Option<Vec<u64>> {
            rows.get(index)?
                .1
                .iter()
                .map(|cell| whole_number(cell))
                .collect()
        };
        let is_narrower = rows.get(1).is_some_and(|row| row.1.len() == 2);
        let fits = |n: u64, m: u64| {
            let is_inside = |row: &Row| {
                row.1
                    .iter()
                    .take(2)
                    .all(|it| whole_number(it).is_some_and(|v| v <= n))
            };
            rows[1..].iter().all(is_inside)
                && (m + 1 >= rows.len() as u64)
                && (!is_whole || m + 1 == rows.len() as u64)
        };
        let (counts, taken) = match (numbers(0).as_deref(), numbers(1).as_deref()) {
            (Some(&[n]), Some(&[m])) => ((n, Some(m)), 2),
            (Some(&[n]), _) => ((n, None), 1),
            (Some(&[n, columns, m]), _) if n == columns && (is_narrower || fits(n, m)) => {
                ((n, Some(m)), 1)
            }
            (Some(&[n, m]), _) => {
                self.first_pair = Some([n, m]);
                return rows;
            }
            _ => return rows,
        };
        self.counts = Some(counts);
        &rows[taken..]
    }

    /// Whether the first line has counts that the lines under it bear out, as far as the head shows.
    pub(in crate::formats) fn counts_fit(&self, head: &Head) -> bool {
        let below = head
            .rows()
            .filter(|(index, _)| *index as u64 >= self.first_line)
            .count() as u64;
        self.is_uniform
            && self
                .first_pair
                .is_some_and(|[n, m]| below == m || !head.is_whole && n != m)
    }
}

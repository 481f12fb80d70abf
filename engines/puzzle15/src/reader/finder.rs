//! Goes through the rows, and finds the boards among titles, headers and other numbers.

use super::header;
use super::readings::{Found, Offset};
use super::row::{Kind, Row, Word, is_packed_board};
use super::tiles::{fault, other_size, permutation, tiles};

#[derive(Default)]
pub(super) struct Finder<'a> {
    pub(super) found: Vec<Found>,
    /// The latest row that held no board: a title, a label or a header.
    title: Option<&'a Row>,
    /// The columns of the squares, if a header numbers them.
    squares: Option<[usize; 16]>,
    pub(super) left_out: Vec<u64>,
}

impl<'a> Finder<'a> {
    /// Reads what begins on the first of `rows`, and returns how many rows that took.
    pub(super) fn take(&mut self, rows: &'a [Row], note: &dyn Fn(&str)) -> Result<usize, String> {
        let (row, names) = (&rows[0], rows[0].names());
        let onward = || rows.iter().flat_map(Row::numbers);
        let is_first = self.found.is_empty() && self.squares.is_none();
        let is_default_header =
            is_first && rows.len() > 1 && row.cells.len() > 1 && header::is_default(&names);
        let has_names = row.words.iter().filter_map(Word::text).count() >= 16;
        let squares = (is_default_header || has_names)
            .then(|| header::squares(&names, note))
            .flatten();
        if is_default_header || squares.is_some() || row.count_tiles() < 3 {
            if is_default_header {
                note(&format!(
                    "line {} is read as a header, and not as a board",
                    row.line
                ));
            } else if squares.is_none() && names.iter().any(|name| is_packed_board(name)) {
                return Err(fault(&row.words));
            } else if squares.is_none()
                && !self.found.is_empty()
                && row.cells.len() > 1
                && self
                    .title
                    .is_some_and(|it| it.cells != row.cells && it.cells.len() == row.cells.len())
            {
                self.left_out.push(row.line);
                return Ok(1);
            }
            (self.title, self.squares) = (Some(row), squares.or(self.squares));
            return Ok(1);
        }
        if let Some(other) = other_size(onward(), 17) {
            return Err(other);
        }
        let taken = match self.squares {
            Some(squares) => {
                let cell = |place: usize| names.get(place).copied().unwrap_or_default();
                let tiles = tiles(&squares.map(cell).join(" ")).map_err(|cause| cause.to_string());
                tiles
                    .map(|tiles| self.push(row, vec![(None, tiles)], 0))
                    .map(|()| 1)
            }
            None if row.numbers().count() >= 16 => self.take_line(row).map(|()| 1),
            None => self.take_grid(rows),
        };
        taken.map_err(|cause| other_size(onward(), 4).unwrap_or(cause))
    }

    /// Reads a row that has room for a board, or for several.
    fn take_line(&mut self, row: &Row) -> Result<(), String> {
        let (before, mut end) = (self.found.len(), 0);
        for run in row
            .words
            .chunk_by(|a, b| a.number().and(b.number()).is_some())
        {
            let start = end;
            end += run.len();
            if run.len() >= 32 && run.len() % 16 == 0 {
                for (place, words) in run.chunks(16).enumerate() {
                    let tiles = permutation(words).ok_or_else(|| fault(words))?;
                    self.push(row, vec![(None, tiles)], start + 16 * place);
                }
            } else if run.len() >= 16 {
                let reading = |(place, words): (usize, &[Word])| {
                    let cell = words[0].cell;
                    let inside = run[..place]
                        .iter()
                        .rev()
                        .take_while(|it| it.cell == cell)
                        .count();
                    Some((Some((cell, inside)), permutation(words)?))
                };
                let readings = Vec::from_iter(run.windows(16).enumerate().filter_map(reading));
                if readings.is_empty() || run.len() >= 31 {
                    return Err(fault(run));
                }
                self.push(row, readings, start);
            }
        }
        match &mut self.found[before..] {
            [] => return Err(fault(&row.words)),
            [_] => {}
            several => several
                .iter_mut()
                .flat_map(|it| &mut it.readings)
                .for_each(|it| it.0 = None),
        }
        Ok(())
    }

    /// Reads a board of several rows. It ends with a row, so a tile too few or too many cannot shift
    /// the boards after it.
    fn take_grid(&mut self, rows: &'a [Row]) -> Result<usize, String> {
        let first = &rows[0];
        let ends_label = |word: &Word| word.text().is_some_and(|text| text.ends_with([':', '=']));
        let start = first
            .words
            .iter()
            .rposition(ends_label)
            .map_or(0, |end| end + 1);
        let mut words = first.words[start..].to_vec();
        let count = |words: &[Word]| words.iter().filter_map(Word::number).count();
        let is_plain = |word: &Word| word.text().is_none() && word.number() <= Some(16);
        if first.count_tiles() < 8 && (count(&words) < 4 || !words.iter().all(is_plain)) {
            self.left_out.push(first.line);
            self.title = Some(first);
            return Ok(1);
        }
        let mut taken = 1;
        while let Some(next) = rows
            .get(taken)
            .filter(|next| count(&words) < 16 && next.numbers().count() < 15)
        {
            words.extend_from_slice(&next.words);
            taken += 1;
        }
        words.retain(|word| word.kind != Kind::Border);
        let tiles = permutation(&words).ok_or_else(|| fault(&words))?;
        self.push(first, vec![(None, tiles)], start);
        Ok(taken)
    }

    /// Keeps a board that begins at the word `start` of `row`. Its label is the text before it, or
    /// else the name of its column, or else a line of its own above.
    fn push(&mut self, row: &Row, readings: Vec<(Option<Offset>, [u8; 16])>, start: usize) {
        let before = row.words[..start]
            .iter()
            .rev()
            .take_while(|word| word.number().is_none());
        let mut label = Vec::from_iter(before.filter_map(Word::text));
        label.reverse();
        let cell = row.words.get(start).map_or(0, |word| word.cell);
        let title = self.title.filter(|title| {
            title.cells.len() > 1 || self.found.last().is_none_or(|last| last.line < title.line)
        });
        let above =
            title.map(|title| title.cells.get(cell).cloned().unwrap_or_default() + &title.comment);
        self.found.push(Found {
            line: row.line,
            readings,
            is_goal: names_goal(&label.join(" ")) || above.is_some_and(|label| names_goal(&label)),
        });
    }
}

fn names_goal(label: &str) -> bool {
    let label = label.to_lowercase();
    let words = Vec::from_iter(
        label
            .split(|it: char| !it.is_alphabetic())
            .filter(|it| !it.is_empty()),
    );
    let is_goal = |word: &&str| matches!(*word, "goal" | "target" | "final" | "end");
    words.len() <= 3 && words.iter().any(is_goal) && !words.contains(&"to")
}

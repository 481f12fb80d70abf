//! Boards as people write them.
//!
//! A board is 16 numbers in a row that have each tile once, on one line or on several. Whatever else
//! stands on its line or between the boards is passed over, unless a header numbers the squares and so
//! picks their columns. What could be a board, or could be read in two ways, gets a refusal or a remark.

mod header;
mod row;

use std::str::FromStr;

use searchbench_kit::BadInstance;
use searchbench_tables::{DELIMITERS, Fault, Lines, Splitter, visible};

use super::board::{Board, Goal};
use row::{Kind, Row, Word, count_tiles, is_packed_board, kinds, not_a_tile};

/// The most boards in a file.
pub const MAX_BOARDS: usize = 100_000;

/// The boards of a file, of which there is at least one. `note` gets the remarks.
pub(super) fn boards(bytes: &[u8], goal: Goal, note: &dyn Fn(&str)) -> Result<Vec<Board>, Fault> {
    let rows = rows(bytes)?;
    let mut finder = Finder::default();
    let mut rest = &rows[..];
    while !rest.is_empty() {
        let taken = finder
            .take(rest, note)
            .map_err(|cause| Fault::Line(rest[0].line, cause))?;
        if finder.found.len() > MAX_BOARDS {
            let cause = format!("there are more than {MAX_BOARDS} boards; split the file");
            return Err(Fault::Line(rest[0].line, cause));
        }
        rest = &rest[taken..];
    }
    let hides_tiles = |row: &&Row| {
        count_tiles(&row.comment.replace(['#', '%'], " ")) >= 4 || is_packed_board(&row.comment)
    };
    let commented = Vec::from_iter(rows.iter().filter(hides_tiles).map(|row| row.line));
    for (what, lines) in [
        ("lines with tiles behind a comment mark", &commented),
        (
            "lines that hold no board and are left out",
            &finder.left_out,
        ),
    ] {
        if let Some(first) = lines.first() {
            note(&format!("{what}, from line {first}: {}", lines.len()));
        }
    }
    let boards = settle(&finder.found, goal, note)?;
    if boards.is_empty() {
        let cause = other_size(rows.iter().flat_map(Row::numbers), 4).unwrap_or_else(|| {
            "there is no board; write its 16 tiles, with 0 for the blank".into()
        });
        return Err(Fault::Line(1, cause));
    }
    Ok(boards)
}

fn rows(bytes: &[u8]) -> Result<Vec<Row>, Fault> {
    let (mut lines, mut counts) = (Lines::with_limit(bytes, usize::MAX), [0_i64; 4]);
    while let Some(line) = lines.next_line()?.filter(|line| line.number < 1000) {
        let text = line.text();
        if count_tiles(&text) >= 4 || is_packed_board(&text) {
            for (count, mark) in counts.iter_mut().zip(DELIMITERS) {
                *count += if text.contains(mark) { 1 } else { -1 };
            }
        }
    }
    let delimiter =
        (DELIMITERS.into_iter().zip(counts)).find_map(|(mark, count)| (count > 0).then_some(mark));
    let (mut lines, mut splitter, mut rows) = (
        Lines::with_limit(bytes, usize::MAX),
        Splitter::default(),
        Vec::new(),
    );
    while let Some(line) = lines.next_row(&mut splitter, delimiter)? {
        let row = Row::new(
            line.number,
            &visible(&line.text()),
            delimiter,
            &mut splitter,
        );
        if !row.comment.is_empty() || row.words.iter().any(|word| word.kind != Kind::Border) {
            rows.push(row);
        }
    }
    // A file with a tile or two on each line is one long row.
    if rows.iter().all(|row| row.numbers().count() <= 2)
        && let Some(first) = rows.iter().position(|row| {
            row.words.iter().all(|word| word.text().is_none()) && row.count_tiles() > 0
        })
    {
        let words = rows.drain(first + 1..).flat_map(|row| row.words);
        let words = Vec::from_iter(words);
        rows[first].words.extend(words);
        rows[first].words.retain(|word| word.kind != Kind::Border);
    }
    Ok(rows)
}

/// Where a board begins in its row: the cell, and how many numbers come just before it there.
type Offset = (usize, usize);

/// A board as it was found. A number beside it may equal the tile at its other end, and then it
/// can be read in several ways.
struct Found {
    line: u64,
    /// The offset is `None` where the row's other words cannot be taken for tiles.
    readings: Vec<(Option<Offset>, [u8; 16])>,
    /// Whether its label calls it a goal.
    is_goal: bool,
}

#[derive(Default)]
struct Finder<'a> {
    found: Vec<Found>,
    /// The latest row that held no board: a title, a label or a header.
    title: Option<&'a Row>,
    /// The columns of the squares, if a header numbers them.
    squares: Option<[usize; 16]>,
    left_out: Vec<u64>,
}

impl<'a> Finder<'a> {
    /// Reads what begins on the first of `rows`, and returns how many rows that took.
    fn take(&mut self, rows: &'a [Row], note: &dyn Fn(&str)) -> Result<usize, String> {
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

/// Picks the reading of each board by the offset that all rows share.
fn settle(found: &[Found], goal: Goal, note: &dyn Fn(&str)) -> Result<Vec<Board>, Fault> {
    let mut shared: Option<Vec<Offset>> = None;
    for board in found
        .iter()
        .filter(|it| it.readings[0].0.is_some() && !it.is_goal)
    {
        let mut own = Vec::from_iter(board.readings.iter().filter_map(|reading| reading.0));
        own.retain(|offset| shared.as_ref().is_none_or(|shared| shared.contains(offset)));
        if shared.insert(own).is_empty() {
            let cause = "its tiles begin in another column than those above, so a number is missing or left over";
            return Err(Fault::Line(board.line, cause.into()));
        }
    }
    let mut boards = Vec::new();
    for board in found {
        let fault = |cause: String| Fault::Line(board.line, cause);
        let is_shared = |offset: Offset| {
            shared
                .as_ref()
                .is_none_or(|shared| shared.contains(&offset))
        };
        let readings = board
            .readings
            .iter()
            .filter(|(offset, _)| board.is_goal || offset.is_none_or(is_shared));
        let tiles = match Vec::from_iter(readings)[..] {
            [&(_, tiles)] => tiles,
            _ => {
                let cause = "its first 16 numbers are a board, and so are later ones; put the tiles in \
                             brackets, or a colon after the board's number";
                return Err(fault(cause.into()));
            }
        };
        let reached = Goal::ALL.into_iter().find(|goal| goal.tiles() == tiles);
        match (board.is_goal, reached) {
            (true, Some(own)) if own == goal => continue,
            (true, Some(other)) => {
                return Err(fault(format!("the file has the other goal; say {other}")));
            }
            (true, None) => {
                let [first, last] = Goal::ALL;
                return Err(fault(format!(
                    "this is a goal of its own, and only {first} and {last} can be reached; renumber the tiles, or remove it"
                )));
            }
            (false, Some(own)) if own == goal && found.len() > 1 => {
                note(&format!(
                    "line {} is the goal itself, and is read as a board of 0 moves",
                    board.line
                ));
            }
            (false, _) => {}
        }
        boards.push(Board::for_goal(tiles, goal).map_err(|cause| fault(cause.to_string()))?);
    }
    Ok(boards)
}

/// The tiles, if the words are 16 numbers with each tile once.
fn permutation(words: &[Word]) -> Option<[u8; 16]> {
    let tile = |word: &Word| word.number().filter(|&it| it <= 16).map(|it| it as u8 % 16);
    let tiles: [u8; 16] = words
        .iter()
        .map(tile)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()?;
    (tiles.iter().fold(0_u16, |seen, tile| seen | 1 << tile) == u16::MAX).then_some(tiles)
}

/// Why the words are no board.
fn fault(words: &[Word]) -> String {
    let spelled = |word: &Word| {
        word.number()
            .map(|it| it.to_string())
            .or(word.text().map(str::to_owned))
    };
    // Where there are numbers enough, the words before them are a label.
    let has_enough = words.iter().filter_map(Word::number).count() >= 16;
    let words = words
        .iter()
        .skip_while(|word| has_enough && word.number().is_none());
    let words = Vec::from_iter(words.filter_map(spelled));
    match tiles(&words.join(" ")).and_then(Board::new) {
        Err(_) if words.len() > 16 && has_enough => {
            format!(
                "no 16 of its {} numbers in a row have each tile once, or more than one board does",
                words.len()
            )
        }
        Err(cause) => cause.to_string(),
        Ok(_) => "an empty cell or a bracket parts its tiles".to_owned(),
    }
}

/// Names the puzzle, if one of at least `least` squares, but not 16, is at the start of the `numbers`
/// or just behind a size or an index.
fn other_size(numbers: impl Iterator<Item = u32>, least: usize) -> Option<String> {
    let numbers = Vec::from_iter(numbers.take(102));
    let is_whole = |tiles: &[u32]| {
        let squares = tiles.len() as u32;
        let bit = |seen: u128, &tile: &u32| (tile <= squares).then(|| seen | 1 << (tile % squares));
        tiles.iter().try_fold(0, bit) == Some((1 << squares) - 1)
    };
    let sizes = (3..=10).rev().map(|side| (side, side * side));
    let mut sizes = sizes.filter(|&(_, squares)| squares >= least && squares != 16);
    let (side, squares) =
        sizes.find(|&(_, squares)| numbers.windows(squares).take(3).any(is_whole))?;
    // The first 9 squares of a 15-puzzle may hold its 9 lowest tiles.
    (side > 3 || numbers.iter().take(16).skip(3).all(|&tile| tile <= 9)).then(|| {
        format!(
            "this is the {}-puzzle, of size {side} by {side}, and only the 15-puzzle is solved",
            squares - 1
        )
    })
}

/// Exactly 16 tiles, with `0`, `16` or `_` for the blank.
pub(super) fn tiles(text: &str) -> Result<[u8; 16], BadInstance> {
    let numbers = kinds(text).map(|kind| match kind {
        Kind::Number(number) => Ok(number),
        Kind::Text(word) => Err(not_a_tile(&word)),
        Kind::Border => unreachable!("only rows have borders"),
    });
    let numbers: Vec<u32> = numbers
        .collect::<Result<_, _>>()
        .map_err(BadInstance::new)?;
    let cause = match (
        <[u32; 16]>::try_from(&numbers[..]),
        numbers.iter().find(|&&it| it > 16),
    ) {
        (Ok(tiles), None) => return Ok(tiles.map(|tile| tile as u8 % 16)),
        (Ok(_), Some(number)) => not_a_tile(&number.to_string()),
        _ => other_size(numbers.iter().copied(), 4).unwrap_or_else(|| {
            let noun = if numbers.len() == 1 {
                "square"
            } else {
                "squares"
            };
            format!(
                "the board has {} {noun}, not 16; write the tiles 1 to 15, and 0 for the blank",
                numbers.len()
            )
        }),
    };
    Err(BadInstance::new(cause))
}

/// Reads one board, with spaces, commas or line ends between its tiles, and `0`, `16` or `_` for
/// the blank.
impl FromStr for Board {
    type Err = BadInstance;

    fn from_str(text: &str) -> Result<Self, BadInstance> {
        Self::new(tiles(&visible(text))?)
    }
}

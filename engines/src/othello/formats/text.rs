//! Tells what each line of a text file is, and hands it to the part that reads such lines.

use std::collections::VecDeque;
use std::str::FromStr;

use super::board::{Board, size_of_board};
use super::fault::quoted;
use super::games::Games;
use super::ggf::{self, Ggf};
use super::row::{Row, is_decoration, is_gap, looks_like_squares, side_in};
use super::table::Table;
use super::transcript::looks_like_moves;
use super::{Malformed, Place, ReadError, Record, Replay};
use crate::othello::{Color, MAX_SIZE, Position};

/// How many lines of prose may stand above the first record.
const TITLE_LINES: u32 = 3;

/// Turns lines into records.
pub(super) struct Text {
    start: Position,
    titles_left: u32,
    /// The side to move that a title names.
    announced: Option<Color>,
    table: Option<Table>,
    board: Option<Board>,
    games: Games,
    ggf: Ggf,
    /// What is complete, in the order of the file.
    pub(super) ready: VecDeque<Result<Record, ReadError>>,
    /// The first title, to blame if no record follows.
    pub(super) title: Option<ReadError>,
}

impl Text {
    pub(super) fn new(start: Position) -> Self {
        Self {
            start,
            titles_left: TITLE_LINES,
            announced: None,
            table: None,
            board: None,
            games: Games::new(start),
            ggf: Ggf::default(),
            ready: VecDeque::new(),
            title: None,
        }
    }

    pub(super) fn push(&mut self, number: u64, mut line: &str) {
        if self.ggf.is_open() && is_comment(line) {
            return;
        }
        if self.ggf.is_open() || ggf::opening(line).is_some() {
            self.begin_record();
            line = self.ggf.push(number, line, &mut self.ready);
        }
        let content = without_comment(line).trim_matches(is_gap);
        if content.is_empty() || is_tag(content) {
            self.games.blank_line();
        } else if !self.push_table_row(number, line) && !self.push_content(number, content) {
            self.push_prose(number, without_comment(line));
        }
    }

    /// Completes what is open at the end of the input.
    pub(super) fn close(&mut self) {
        self.begin_record();
        self.ready.extend(self.ggf.close());
    }

    /// Reads the line as squares or as moves, if it is meant as either.
    fn push_content(&mut self, number: u64, line: &str) -> bool {
        if is_decoration(line) || self.underlines_title(line) {
            return true;
        }
        let names_side = || self.board.is_some() && Row::parse(line).side.is_some();
        if looks_like_squares(line) || names_side() {
            self.push_row(number, Row::parse(line));
        } else if looks_like_moves(line, self.start.size()) {
            self.close_board("");
            self.titles_left = 0;
            self.games.push(number, line, &mut self.ready);
        } else {
            return false;
        }
        true
    }

    /// Whether the line is a rule of dashes that cannot be the empty start of a board.
    fn underlines_title(&self, line: &str) -> bool {
        let length = line.len();
        let could_be_squares = size_of_board(length).is_some()
            || length <= MAX_SIZE && size_of_board(length * length).is_some();
        self.titles_left > 0 && !could_be_squares && line.bytes().all(|byte| byte == b'-')
    }

    fn push_row(&mut self, number: u64, mut row: Row<'_>) {
        if !self.board.as_ref().is_some_and(|board| board.takes(&row)) {
            self.begin_record();
        }
        let board = self.board.get_or_insert_with(|| Board::new(number, &row));
        if board.push(number, &mut row) || !row.rest.is_empty() {
            self.close_board(row.rest);
        }
    }

    fn push_prose(&mut self, number: u64, line: &str) {
        let cause = format!(
            "{} is not a position, a move list or a GGF game; begin a comment with %",
            quoted(line)
        );
        let fault = Malformed(cause).at(Place::Line(number));
        if self.titles_left == 0 {
            self.begin_record();
            return self.ready.push_back(Err(fault));
        }
        self.titles_left -= 1;
        self.title.get_or_insert(fault);
        self.announced = side_in(line).or(self.announced);
        self.table = Table::from_header(line).or(self.table.take());
    }

    /// Reads the line by the header's columns, unless the header was only a title over positions.
    fn push_table_row(&mut self, number: u64, line: &str) -> bool {
        let Some(table) = &self.table else {
            return false;
        };
        let plain = || line.parse::<Record>().is_ok() || Replay::parse(self.start, line).is_ok();
        if !table.has_row(line) || plain() {
            return false;
        }
        let place = Place::Line(number);
        let record = table.record(line, place, self.start);
        self.begin_record();
        self.ready
            .push_back(record.map_err(|cause| cause.at(place)));
        true
    }

    /// Ends the title, and any board or list of moves.
    fn begin_record(&mut self) {
        self.titles_left = 0;
        self.close_board("");
        self.ready.extend(self.games.close());
    }

    fn close_board(&mut self, scores: &str) {
        if let Some(board) = self.board.take() {
            self.ready
                .push_back(board.finish(scores, self.announced.take()));
        }
    }
}

/// Reads one position, in any spelling that a file may have, with or without scores.
impl FromStr for Record {
    type Err = Malformed;

    fn from_str(position: &str) -> Result<Self, Malformed> {
        let mut text = Text::new(Position::default());
        for (number, line) in (1..).zip(position.split(['\n', '\r'])) {
            let line =
                without_comment(line).trim_matches(|letter| is_gap(letter) || letter == '\u{FEFF}');
            if !line.is_empty() && !is_decoration(line) {
                text.push_row(number, Row::parse(line));
            }
        }
        text.close();
        match (text.ready.pop_front(), text.ready.pop_front()) {
            (Some(Err(ReadError::Record { cause, .. })), _) => Err(cause),
            (Some(Ok(record)), None) => Ok(record),
            (None, _) => Err(Malformed::new(
                "the position is empty; write 64 squares in X, O and -, then X or O",
            )),
            _ => Err(Malformed::new(
                "there is more after the position; give one, or use a file",
            )),
        }
    }
}

const COMMENT_MARKS: [&str; 3] = ["%", "#", "//"];

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['%', '#']) && !line.contains(']')
}

fn without_comment(line: &str) -> &str {
    let start = COMMENT_MARKS
        .iter()
        .filter_map(|mark| line.find(mark))
        .min();
    &line[..start.unwrap_or(line.len())]
}

/// Whether the line is a PGN tag such as `[Event "Paris"]`. One that sets up a board is not skipped.
fn is_tag(line: &str) -> bool {
    line.starts_with('[') && line.contains(" \"") && !line.to_ascii_uppercase().starts_with("[FEN")
}

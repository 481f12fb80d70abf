//! Tells what each line of a text file is, and hands it to the part that reads such lines.

mod rows;

use std::collections::VecDeque;
use std::str::FromStr;

use super::board::{Board, size_of_board};
use super::comments::{self, Comments};
use super::fault::quoted;
use super::games::{Found, Games};
use super::pgn::{self, Pgn};
use super::properties::{self, Properties};
use super::remarks::Remarks;
use super::row::{Row, is_decoration, is_gap, looks_like_squares, side_in};
use super::table::Table;
use super::transcript::{Moves, count_squares, digits, is_result, looks_like_moves};
use super::{Malformed, Place, ReadError, Record, Replay, fen, ggf, prose};
use crate::{Color, MAX_SIZE, Position};

/// How many lines of prose may stand above the first record.
const TITLE_LINES: u32 = 3;

/// Turns lines into records.
pub(super) struct Text {
    start: Position,
    titles_left: u32,
    /// The side to move that a title names.
    announced: Option<Color>,
    /// The first line's number and the text of a row whose quoted cell is still open.
    unfinished_row: Option<(u64, String)>,
    comments: Comments,
    table: Table,
    board: Option<Board>,
    games: Games,
    pgn: Pgn,
    properties: Properties,
    /// What is complete, in the order of the file.
    pub(super) ready: VecDeque<Result<Record, ReadError>>,
    /// The error for the first title, which is reported if the file has no record.
    pub(super) title: Option<ReadError>,
    pub(super) remarks: Remarks,
}

impl Text {
    pub(super) fn new(start: Position) -> Self {
        Self {
            start,
            titles_left: TITLE_LINES,
            announced: None,
            unfinished_row: None,
            comments: Comments::default(),
            table: Table::default(),
            board: None,
            games: Games::new(start),
            pgn: Pgn::new(start),
            properties: Properties::default(),
            ready: VecDeque::new(),
            title: None,
            remarks: Remarks::default(),
        }
    }

    /// Completes what is open at the end of the input.
    pub(super) fn close(&mut self) {
        self.close_row();
        self.close_comment();
        self.ready.extend(self.pgn.close_or_refuse());
        self.begin_record();
        self.ready.extend(self.properties.close());
    }

    fn push_line(&mut self, number: u64, mut line: &str) {
        if self.comments.opens_again(line) || pgn::split_tag(line).is_some() {
            self.close_comment();
        }
        if !self.comments.is_open() {
            line = self.take_properties(number, line);
            line = self.take_tags(number, line);
            if self.push_table_row(number, line) {
                return;
            }
            if prose::is_json(line) && !self.games.is_open() && !self.pgn.expects(line) {
                let cause = "JSON is not read; write each game on a line, such as f5d6c3";
                return self.refuse(number, Malformed::new(cause));
            }
            line = self.without_list_mark(line);
            self.note_comment(line);
        }
        let in_pgn = self.pgn.expects(line) && !looks_like_squares(line);
        let kept = self.comments.strip(number, line, in_pgn);
        let content = kept.trim_matches(is_gap);
        if content.is_empty() {
            self.games.blank_line();
            if !in_pgn && !line.contains(['%', '#']) && !line.contains("//") {
                let in_braces = line.replace(['{', '}'], " ");
                self.remarks.commented_out +=
                    u64::from(prose::could_be_record(&in_braces, self.start));
            }
            if line.trim().is_empty() {
                self.pgn.blank_line();
            }
        } else if !self.push_content(number, content) {
            self.push_prose(number, content, line);
        }
    }

    /// Reads any GGF or SGF on the line, and returns the rest.
    fn take_properties<'a>(&mut self, number: u64, line: &'a str) -> &'a str {
        let is_open = self.properties.is_open();
        if is_open && line.trim_start().starts_with(['%', '#']) && !line.contains(']') {
            return "";
        }
        if !is_open && properties::opening(line).is_none() {
            return line;
        }
        self.begin_record();
        self.properties.push(number, line, &mut self.ready)
    }

    /// Reads any PGN tags at the start of the line, and returns the rest.
    fn take_tags<'a>(&mut self, number: u64, mut line: &'a str) -> &'a str {
        while let Some((name, value, rest)) = pgn::split_tag(line) {
            self.titles_left = 0;
            self.close_board("");
            self.ready.extend(self.games.close());
            self.ready.extend(self.pgn.tag(number, name, value));
            line = rest;
        }
        line
    }

    /// Drops the `#` of `#12 f5d6c3`, which numbers a record and begins no comment.
    fn without_list_mark<'a>(&self, line: &'a str) -> &'a str {
        let numbered = line
            .trim_start()
            .strip_prefix('#')
            .filter(|rest| digits(rest) > 0);
        let is_record = |rest: &&str| {
            prose::is_record(rest, self.start) || prose::named_moves(rest, self.start).is_some()
        };
        numbered.filter(is_record).unwrap_or(line)
    }

    fn note_comment(&mut self, line: &str) {
        match comments::whole_line(line) {
            Some(comment) if prose::could_be_record(comment, self.start) => {
                self.remarks.commented_out += 1;
            }
            Some(_) => self.table.offer_comment(line),
            None => {}
        }
    }

    /// Reads the line as squares or as moves, if it is meant as either.
    fn push_content(&mut self, number: u64, line: &str) -> bool {
        if is_decoration(line) || self.underlines_title(line) {
            return true;
        }
        let in_pgn = self.pgn.expects(line) && !self.pgn.ends_before(line);
        let names_side = || self.board.is_some() && Row::parse(line).side.is_some();
        if let Some(board) = ggf::bracketed_board(line) {
            match board {
                Ok(position) => self.accept(number, Record::unplaced(Replay::new(position))),
                Err(cause) => self.refuse(number, cause),
            }
        } else if looks_like_squares(line) && !is_result(line) || names_side() {
            self.push_row(number, Row::parse(line));
        } else if in_pgn {
            let moves = prose::named_moves(line, self.start).unwrap_or(line);
            if self.pgn.is_faulty() && count_squares(moves) > 0 {
                self.remarks.rest_of_bad_game(number);
            }
            self.pgn.push(number, moves, &mut self.ready);
        } else if self.games.is_open() && Moves::new(line, self.start.size()).next().is_none() {
            // The line has only a move number, or the game's result.
            if is_result(line) {
                self.ready.extend(self.games.close());
            }
        } else if let Some(moves) = prose::named_moves(line, self.start) {
            self.push_moves(number, moves, Found::Named);
        } else if looks_like_moves(line, self.start.size()) {
            self.push_moves(number, line, Found::Alone);
        } else if let Ok(position) = fen::parse_fen(line) {
            self.accept(number, Record::unplaced(Replay::new(position)));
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

    fn push_moves(&mut self, number: u64, moves: &str, found: Found) {
        self.titles_left = 0;
        self.close_board("");
        self.ready.extend(self.pgn.close());
        if !self.games.push(number, moves, found, &mut self.ready) {
            self.remarks.rest_of_bad_game(number);
        }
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

    /// Takes `content` for a title, unless `line`, which still has its comments, holds a record.
    fn push_prose(&mut self, number: u64, content: &str, line: &str) {
        // In `Game #1: f5d6c3` the mark begins no comment.
        if let Some(moves) = prose::named_moves(line, self.start) {
            return self.push_moves(number, moves, Found::Named);
        }
        if let Some(cause) = prose::unread_record(line, self.start) {
            return self.refuse(number, cause);
        }
        let cause = Malformed(format!(
            "{} is not a position, a move list or a game; begin a comment with %",
            quoted(content)
        ));
        if self.titles_left == 0 {
            return self.refuse(number, cause);
        }
        self.titles_left -= 1;
        if count_squares(line) > 0 {
            self.remarks.doubtful_title(number, line);
        }
        self.title.get_or_insert(cause.at(Place::Line(number)));
        self.announced = side_in(content).or(self.announced);
        self.table.offer_header(line);
    }

    fn accept(&mut self, number: u64, record: Record) {
        self.begin_record();
        self.ready.push_back(Ok(record.at(Place::Line(number))));
    }

    fn refuse(&mut self, number: u64, cause: Malformed) {
        self.begin_record();
        self.ready.push_back(Err(cause.at(Place::Line(number))));
    }

    /// Ends the title, and any board or list of moves.
    fn begin_record(&mut self) {
        self.titles_left = 0;
        self.close_board("");
        self.ready.extend(self.games.close());
        self.ready.extend(self.pgn.close());
    }

    fn close_board(&mut self, rest: &str) {
        if let Some(board) = self.board.take() {
            self.ready
                .push_back(board.finish(rest, self.announced.take()));
        }
    }

    /// Refuses a comment that is still open, and with it the game whose moves it may have hidden.
    fn close_comment(&mut self) {
        if let Some(error) = self.comments.close() {
            drop((self.games.close(), self.pgn.close()));
            self.ready.push_back(Err(error));
        }
    }
}

/// Reads one position, in any spelling that a file may have, with any scores or moves after it.
impl FromStr for Record {
    type Err = Malformed;

    fn from_str(position: &str) -> Result<Self, Malformed> {
        let mut text = Text::new(Position::default());
        for (number, line) in (1..).zip(position.split(['\n', '\r'])) {
            let line = text.comments.strip(number, line, false);
            let line = line.trim_matches(|letter| is_gap(letter) || letter == '\u{FEFF}');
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

//! Finds the game or the position in a row. A header's names help, but the content decides.

use super::run::Run;
use crate::Position;
use crate::formats::fen::parse_fen;
use crate::formats::row::{self, SMALLEST_BOARD, color_word, looks_like_squares};
use crate::formats::transcript::{count_squares, legal_length};
use crate::formats::{Malformed, Record, Replay};

/// What a row holds.
pub(in super::super) enum Content {
    /// Moves from the usual start, and the number in the row's first cell.
    Moves(String, Option<u32>),
    Record(Box<Record>),
}

/// What is known of a table's columns.
pub(super) struct Columns {
    /// In lower case. A table without a header has none.
    names: Vec<String>,
    /// Where the row above had its moves.
    moves_above: Option<usize>,
}

impl Columns {
    pub(super) fn new(header: &[String]) -> Self {
        Self {
            names: header.iter().map(|name| name.to_lowercase()).collect(),
            moves_above: None,
        }
    }

    pub(super) fn has_header(&self) -> bool {
        !self.names.is_empty()
    }

    /// Whether the header calls a column by one of the usual names for a record.
    pub(super) fn names_record(&self) -> bool {
        self.named_moves().or(self.named_position()).is_some()
    }

    /// Whether `cells` are the header again, as in files that were joined.
    pub(super) fn is_header(&self, cells: &[String]) -> bool {
        self.names == Self::new(cells).names
    }

    /// Whether the row has a legal game or a board in a cell.
    pub(super) fn finds_record(&self, cells: &[String], start: Position) -> bool {
        let least = if self.has_header() { 1 } else { 2 };
        let start = self.start(cells, start).unwrap_or(start);
        let mut runs = self.runs(cells, start).into_iter();
        runs.any(|run| legal_length(start, &run.text) >= least)
            || cells.iter().any(|cell| is_board(cell))
    }

    pub(super) fn read(&mut self, cells: &[String], usual: Position) -> Result<Content, Malformed> {
        let start = self.start(cells, usual)?;
        let board = self.board(cells).transpose()?;
        let run = self.moves(cells, start, board.as_ref().map(|(_, given)| given))?;
        self.moves_above = run.as_ref().map(|run| run.column).or(self.moves_above);
        let record = match (run, board) {
            (Some(run), None) if start == usual => {
                return Ok(Content::Moves(run.text, cells[0].parse().ok()));
            }
            (Some(run), None) => Record::unplaced(Replay::parse(start, &run.text)?),
            (Some(run), Some((column, given))) => self.reconcile(&run, start, column, given)?,
            (None, Some((_, given))) => given,
            (None, None) => return Err(Malformed::new("the row has neither moves nor a position")),
        };
        Ok(Content::Record(Box::new(record)))
    }

    fn named(&self, names: &[&str]) -> Option<usize> {
        let mut columns = self.names.iter();
        columns.position(|name| names.contains(&name.as_str()))
    }

    fn named_moves(&self) -> Option<usize> {
        self.named(&["moves", "transcript"])
    }

    fn named_position(&self) -> Option<usize> {
        self.named(&["position", "board"])
    }

    /// The start of the row's game: that of the board in a `size` column, or else the usual one.
    fn start(&self, cells: &[String], usual: Position) -> Result<Position, Malformed> {
        let column = self.named(&["size", "board_size", "board size"]);
        let size = column.and_then(|column| cells.get(column)?.parse().ok());
        match size {
            Some(size @ ..=20) if size != usual.size() => {
                Position::start(size).map_err(Malformed::new)
            }
            _ => Ok(usual),
        }
    }

    /// The row's position and its column. The side to move may have a column of its own.
    fn board(&self, cells: &[String]) -> Option<Result<(usize, Record), Malformed>> {
        let mut columns = self.named_position().into_iter().chain(0..cells.len());
        let column = columns.find(|&at| cells.get(at).is_some_and(|cell| is_board(cell)))?;
        let cell = &cells[column];
        let beside = self.named(&["side", "turn", "to_move", "to move", "player"]);
        let side = cells.get(beside.unwrap_or(column + 1));
        let record = match (parse_fen(cell), cell.parse::<Record>(), side) {
            (Ok(position), ..) => Ok(Record::unplaced(Replay::new(position))),
            (_, Err(_), Some(side)) if color_word(side).is_some() => {
                format!("{cell} {side}").parse()
            }
            (_, record, _) => record,
        };
        let is_other = |other: &String| other != cell && is_board(other);
        if self.named_position() != Some(column) && cells.iter().any(is_other) {
            let cause = "the row has two positions; call the column that you want `position`";
            return Some(Err(Malformed::new(cause)));
        }
        Some(record.map(|record| (column, record)))
    }

    /// The moves in the column named for them, or else the longest list of moves in the row.
    fn moves(
        &self,
        cells: &[String],
        start: Position,
        given: Option<&Record>,
    ) -> Result<Option<Run>, Malformed> {
        let cell = |column: Option<usize>| cells.get(column?);
        if cell(self.named_moves()).is_some_and(|cell| count_squares(cell) > 0) {
            return Ok(self
                .named_moves()
                .map(|column| Run::at(cells, column, self.has_header())));
        }
        if cell(self.named_moves().or(self.moves_above)).is_some_and(String::is_empty) {
            return Ok(None);
        }
        let mut runs = self.runs(cells, start);
        runs.extend(given.iter().flat_map(|at| self.runs(cells, *at.position())));
        Run::choose(runs, start, self.named_moves().or(self.moves_above))
    }

    fn runs(&self, cells: &[String], start: Position) -> Vec<Run> {
        Run::all(cells, start, self.moves_above, self.has_header())
    }

    /// The record of a row that has both moves and a position, which is in `column`.
    fn reconcile(
        &self,
        run: &Run,
        start: Position,
        column: usize,
        given: Record,
    ) -> Result<Record, Malformed> {
        let from_start = Replay::parse(start, &run.text);
        let from_given = Replay::parse(*given.position(), &run.text);
        let moves_named = self.named_moves() == Some(run.column);
        let position_named = self.named_position() == Some(column);
        let is_start = |name: &String| name.contains("start") || name.contains("initial");
        match (from_start, from_given) {
            (Ok(game), _) if game.position() == given.position() => Ok(Record::unplaced(game)),
            (_, game) if self.names.get(column).is_some_and(is_start) => game.map(Record::unplaced),
            (Ok(game), _) if moves_named && position_named => Err(Malformed(format!(
                "the moves lead to {}, not to the row's position",
                game.position()
            ))),
            (_, Ok(game)) | (Ok(game), _) if moves_named => Ok(Record::unplaced(game)),
            (Err(cause), _) if moves_named => Err(cause),
            // The moves are a best move, or the line that is expected to follow.
            _ if position_named || count_squares(&run.text) == 1 => Ok(given),
            _ => Err(Malformed::new(
                "the row has a position and moves that do not lead to it; \
                 call the column that you want `position` or `moves`",
            )),
        }
    }
}

/// Whether a cell is meant as a whole board, and is not a long number or a rule of dashes.
pub(super) fn is_board(cell: &str) -> bool {
    let is_square = |&letter: &char| row::cell(letter).is_some();
    let squares = cell.chars().filter(is_square).count();
    let is_rule = cell.chars().all(|letter| letter == '-');
    squares >= SMALLEST_BOARD && !is_rule && looks_like_squares(cell) || parse_fen(cell).is_ok()
}

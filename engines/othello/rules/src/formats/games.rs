//! Lines of moves: one game a line, or one game over many.
//!
//! The rules decide which. A line is a new game if it is legal from the start, and goes on with the
//! game above if it is legal there. Where both hold, the layout decides, or the line is refused.

use super::transcript::{count_squares, ends_in_result, first_number, opens_game};
use super::{Malformed, Place, ReadError, Record, Replay};
use crate::{Move, Position};

type Item = Result<Record, ReadError>;

const AMBIGUOUS: &str = "these moves could begin a game or go on with the line above; \
    put a blank line between two games, or one game on one line";

/// Where a line's moves were found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Found {
    Alone,
    /// Beside a name, which ends the game.
    Named,
    /// In a table's row, which may begin with a number.
    InRow(Option<u32>),
}

/// Gathers lines of moves into games.
pub(super) struct Games {
    start: Position,
    open: Option<Open>,
    /// A line of the file has already begun a game right under another game.
    one_a_line: bool,
    /// The last game has a fault that was reported, so its further numbered lines are passed over.
    faulty: bool,
}

/// A game that the next line may go on with.
struct Open {
    line: u64,
    game: Replay,
    /// The moves on its first line.
    width: usize,
    /// Its first line has a number above 1, so the file numbers games and not moves.
    listed: bool,
    wrapped: bool,
    blank_below: bool,
}

/// A line of moves.
struct Line<'a> {
    text: &'a str,
    found: Found,
    number: Option<u32>,
}

impl Line<'_> {
    /// Whether it begins with a number above 1, as the later lines of a list do.
    fn is_listed(&self) -> bool {
        self.number.is_some_and(|number| number > 1)
    }
}

/// What a line is to the game above it.
enum Fit {
    GoesOn(Box<Replay>),
    /// It is meant to go on with the game, but cannot.
    Faulty(Malformed),
    NewGame,
}

impl Games {
    pub(super) fn new(start: Position) -> Self {
        Self {
            start,
            open: None,
            one_a_line: false,
            faulty: false,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some() || self.faulty
    }

    /// Whether a game runs over several lines, and the next may be one of them.
    pub(super) fn is_wrapping(&self) -> bool {
        self.open
            .as_ref()
            .is_some_and(|open| open.wrapped && !open.blank_below)
    }

    pub(super) fn blank_line(&mut self) {
        if let Some(open) = &mut self.open {
            open.blank_below = true;
        }
    }

    /// Ends the open game, and returns it.
    pub(super) fn close(&mut self) -> Option<Item> {
        let open = self.open.take()?;
        Some(Ok(Record::of_game(Place::Line(open.line), open.game)))
    }

    /// Takes a line of moves. It returns false if the line is passed over as the rest of a bad game.
    pub(super) fn push(
        &mut self,
        at: u64,
        text: &str,
        found: Found,
        out: &mut impl Extend<Item>,
    ) -> bool {
        let number = match found {
            Found::InRow(number) => number,
            _ => first_number(text),
        };
        let line = Line {
            text,
            found,
            number,
        };
        let fresh = Replay::parse(self.start, text);
        if self.faulty && fresh.is_err() && line.is_listed() && found == Found::Alone {
            return false;
        }
        let fit = self
            .open
            .as_ref()
            .map(|open| self.fit(open, &line, fresh.is_ok()));
        match (fit, &mut self.open) {
            (Some(Fit::GoesOn(longer)), Some(open)) => {
                (open.game, open.wrapped, open.blank_below) = (*longer, true, false);
            }
            (Some(Fit::Faulty(cause)), _) => {
                (self.open, self.faulty) = (None, true);
                out.extend([Err(cause.at(Place::Line(at)))]);
            }
            (_, above) => {
                self.one_a_line |= above.as_ref().is_some_and(|above| !above.blank_below);
                out.extend(self.close());
                out.extend(self.begin(at, &line, fresh).err().map(Err));
            }
        }
        if found == Found::Named || ends_in_result(text) {
            out.extend(self.close());
        }
        true
    }

    fn begin(
        &mut self,
        at: u64,
        line: &Line<'_>,
        game: Result<Replay, Malformed>,
    ) -> Result<(), ReadError> {
        let game = game.map_err(|cause| cause.at(Place::Line(at)))?;
        self.faulty = false;
        self.open = Some(Open {
            line: at,
            width: game.moves().len(),
            game,
            listed: line.is_listed(),
            wrapped: false,
            blank_below: false,
        });
        Ok(())
    }

    fn fit(&self, open: &Open, line: &Line<'_>, legal_from_start: bool) -> Fit {
        let numbered_on = line.number.is_some_and(|number| open.is_next_move(number));
        let in_row = matches!(line.found, Found::InRow(_));
        // The rows of a table are games, unless they are a score sheet's numbered moves.
        if in_row && !numbered_on {
            return Fit::NewGame;
        }
        match open.game.followed_by_text(line.text).map(Box::new) {
            Ok(longer) if !legal_from_start => Fit::GoesOn(longer),
            Ok(longer) => self.fit_by_layout(open, line, numbered_on, longer),
            Err(_) if legal_from_start || self.opens_a_game(open, line.text) => Fit::NewGame,
            Err(cause) if open.wrapped || numbered_on && !in_row => Fit::Faulty(cause),
            Err(_) => Fit::NewGame,
        }
    }

    /// Decides for a line that is legal both from the start and after the game above.
    fn fit_by_layout(
        &self,
        open: &Open,
        line: &Line<'_>,
        numbered_on: bool,
        longer: Box<Replay>,
    ) -> Fit {
        let run_together = line
            .text
            .split_whitespace()
            .any(|word| count_squares(word) > 1);
        let ambiguous = Fit::Faulty(Malformed::new(AMBIGUOUS));
        match line.found {
            _ if numbered_on && open.wrapped => Fit::GoesOn(longer),
            Found::Named | Found::InRow(_) => Fit::NewGame,
            // Under `1. f5d6`, the line `2. c4c3` is as likely the second game of a list.
            _ if numbered_on && run_together => ambiguous,
            _ if numbered_on => Fit::GoesOn(longer),
            _ if open.blank_below => Fit::NewGame,
            _ if open.wrapped
                && line.number.is_none()
                && count_squares(line.text) <= open.width =>
            {
                Fit::GoesOn(longer)
            }
            _ if !open.wrapped && (self.one_a_line || line.number.is_some()) => Fit::NewGame,
            _ => ambiguous,
        }
    }

    /// Whether the line's first move is one that begins a game, and that the open game cannot take.
    fn opens_a_game(&self, open: &Open, line: &str) -> bool {
        opens_game(self.start, line) && !opens_game(*open.game.position(), line)
    }
}

impl Open {
    /// Whether `number` is that of the next move, counted singly or in pairs, with or without passes.
    fn is_next_move(&self, number: u32) -> bool {
        let moves = self.game.moves();
        let placed = moves.iter().filter(|&&played| played != Move::Pass).count();
        let counts = [
            placed,
            moves.len(),
            moves.len() + usize::from(self.game.position().must_pass()),
        ];
        let is_next = |played: usize| [played + 1, played / 2 + 1].contains(&(number as usize));
        number > 1 && !self.listed && counts.into_iter().any(is_next)
    }
}

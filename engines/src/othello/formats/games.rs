//! Lines of moves: one game a line, or one game over many.
//!
//! The rules decide which. A line is a new game if it is legal from the start, and goes on with the
//! game above if it is legal there. Where both hold, the file's earlier lines decide.

use super::transcript::{Moves, first_number};
use super::{Malformed, Place, ReadError, Record, Replay};
use crate::othello::{Move, Position};

type Item = Result<Record, ReadError>;

/// Gathers lines of moves into games.
pub(super) struct Games {
    start: Position,
    open: Option<Open>,
    /// A line of the file has already begun a game right under another game.
    one_a_line: bool,
    /// The open game has a fault that was reported, so the rest of it is dropped.
    spoiled: bool,
}

/// A game that the next line may go on with.
struct Open {
    line: u64,
    game: Replay,
    wrapped: bool,
    blank_below: bool,
}

impl Games {
    pub(super) fn new(start: Position) -> Self {
        Self {
            start,
            open: None,
            one_a_line: false,
            spoiled: false,
        }
    }

    pub(super) fn blank_line(&mut self) {
        if let Some(open) = &mut self.open {
            open.blank_below = true;
        }
    }

    /// Gives up the open game, as nothing more belongs to it.
    pub(super) fn close(&mut self) -> Option<Item> {
        let open = self.open.take()?;
        Some(Ok(Record::of_game(Place::Line(open.line), open.game)))
    }

    pub(super) fn push(&mut self, number: u64, line: &str, out: &mut impl Extend<Item>) {
        let moves: Result<Vec<Move>, _> = Moves::new(line, self.start.size()).collect();
        let after = |game: &Replay| game.followed_by(moves.as_ref().map_err(Clone::clone)?);
        let fresh = after(&Replay::new(self.start));
        let numbered_on = first_number(line).is_some_and(|first| first > 1);
        let fault = |cause: Malformed| Some(Err(cause.at(Place::Line(number))));

        if let Some(open) = &mut self.open {
            let goes_on = open.wrapped || numbered_on;
            match (after(&open.game), &fresh) {
                (Ok(_), Ok(_)) if !goes_on && !open.blank_below && !self.one_a_line => {
                    self.open = None;
                    return out.extend(fault(Malformed::new(AMBIGUOUS)));
                }
                (Ok(longer), _)
                    if fresh.is_err() || goes_on && !open.blank_below || numbered_on =>
                {
                    (open.game, open.wrapped, open.blank_below) = (longer, true, false);
                    return;
                }
                (Err(cause), Err(_)) if goes_on && !opens_a_game(&self.start, &open.game, line) => {
                    (self.open, self.spoiled) = (None, true);
                    return out.extend(fault(cause));
                }
                _ => self.one_a_line |= !open.blank_below,
            }
        }
        out.extend(self.close());
        match fresh {
            Ok(game) => self.begin(number, game),
            Err(_) if self.spoiled && numbered_on => {}
            Err(cause) => out.extend(fault(cause)),
        }
    }

    fn begin(&mut self, line: u64, game: Replay) {
        self.spoiled = false;
        self.open = Some(Open {
            line,
            game,
            wrapped: false,
            blank_below: false,
        });
    }
}

const AMBIGUOUS: &str = "these moves could begin a game or go on with the line above; \
    put a blank line between two games, or one game on one line";

/// Whether the line's first move is one that begins a game, and that `above` cannot take.
fn opens_a_game(start: &Position, above: &Replay, line: &str) -> bool {
    let first = Moves::new(line, start.size()).next().and_then(Result::ok);
    first.is_some_and(|first| start.play(first).is_ok() && above.followed_by(&[first]).is_err())
}

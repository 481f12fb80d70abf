//! PGN: tags, of which `FEN` gives the start, then the moves of one game up to its result.

use super::fault::quoted;
use super::fen::parse_fen;
use super::prose::could_be_record;
use super::transcript::{count_squares, ends_in_result, first_number, legal_length, opens_game};
use super::{Malformed, Place, ReadError, Record, Replay};
use crate::Position;

type Item = Result<Record, ReadError>;

const QUOTES: [char; 3] = ['"', '“', '”'];

/// The name and value of the tag that `line` begins with, and the rest of the line.
pub(super) fn split_tag(line: &str) -> Option<(&str, &str, &str)> {
    let (name, text) = line.trim_start().strip_prefix('[')?.split_once(QUOTES)?;
    let name = Some(name.trim()).filter(|name| name.starts_with(char::is_alphabetic))?;
    let end = text.match_indices(QUOTES).find_map(|(at, quote)| {
        let rest = text[at + quote.len()..].trim_start().strip_prefix(']')?;
        Some((&text[..at], rest))
    });
    let (value, rest) = end.unwrap_or((text, ""));
    Some((name, value, rest))
}

/// Whether a tag seems to hold a game or a position. A round may be called `b2`, and an opening may
/// be named by its moves.
fn holds_game(name: &str, value: &str, start: Position) -> bool {
    let squares = count_squares(value);
    match name.to_lowercase().as_str() {
        "moves" | "transcript" => squares > 0,
        "opening" | "variation" => false,
        _ => squares != 1 && could_be_record(value, start),
    }
}

/// Gathers tags and lines of moves into games.
pub(super) struct Pgn {
    start: Position,
    state: State,
    /// A tag of this game that seems to hold the game itself. That is a fault if no moves follow.
    game_in_tag: Option<ReadError>,
}

enum State {
    Outside,
    Tags {
        line: u64,
        blank_below: bool,
        /// When this name comes again, so does another game.
        first: String,
        fen: Option<(u64, Result<Position, Malformed>)>,
    },
    Moves(u64, Box<Replay>),
    /// The game's fault was reported, and the rest of it is passed over.
    Faulty,
}

impl Pgn {
    pub(super) fn new(start: Position) -> Self {
        Self {
            start,
            state: State::Outside,
            game_in_tag: None,
        }
    }

    /// Whether the line belongs to a game under tags. Tags over moves without numbers may head a
    /// whole list of games, so those are left to be read as any other lines.
    pub(super) fn expects(&self, line: &str) -> bool {
        match &self.state {
            State::Outside => false,
            State::Tags { fen, .. } => {
                let line = line.trim_start();
                fen.is_some()
                    || self.game_in_tag.is_some()
                    || first_number(line).is_some()
                    || line.starts_with([';', '{', '*', '½'])
            }
            State::Moves(..) | State::Faulty => true,
        }
    }

    pub(super) fn tag(&mut self, number: u64, name: &str, value: &str) -> Option<Item> {
        let is_fen = name.eq_ignore_ascii_case("fen");
        let same_game = matches!(&self.state,
            State::Tags { first, fen, blank_below, .. } if first != name
                && !(is_fen && fen.is_some())
                && !(*blank_below && self.game_in_tag.is_some()));
        let mut finished = None;
        if !same_game {
            finished = self.close_or_refuse();
            self.state = State::Tags {
                line: number,
                blank_below: false,
                first: name.to_owned(),
                fen: None,
            };
        }
        if is_fen && let State::Tags { fen, .. } = &mut self.state {
            let position = parse_fen(value).or_else(|cause| value.parse().map_err(|_| cause));
            *fen = Some((number, position));
        } else if holds_game(name, value, self.start) {
            let cause = Malformed(format!(
                "the tag {} is not read; write the moves below the tags, and a position as a FEN",
                quoted(name)
            ));
            self.game_in_tag = Some(cause.at(Place::Line(number)));
        }
        finished
    }

    /// Whether the line is a game of its own, under a game whose result was left out.
    pub(super) fn ends_before(&self, line: &str) -> bool {
        let State::Moves(_, game) = &self.state else {
            return false;
        };
        let length = legal_length(self.start, line);
        let cannot_go_on = !opens_game(*game.position(), line) && length > 1;
        match first_number(line) {
            Some(1) => cannot_go_on || length > 0 && game.moves().len() > 1,
            Some(_) => false,
            None => cannot_go_on,
        }
    }

    /// Whether the lines that follow are passed over as the rest of a bad game.
    pub(super) fn is_faulty(&self) -> bool {
        matches!(self.state, State::Faulty)
    }

    /// Plays a line that [`expects`](Self::expects) took.
    pub(super) fn push(&mut self, number: u64, line: &str, out: &mut impl Extend<Item>) {
        let so_far = match std::mem::replace(&mut self.state, State::Faulty) {
            State::Moves(first, game) => Some(Ok((first, *game))),
            State::Tags {
                fen: Some((at, fen)),
                ..
            } => Some(match fen {
                Ok(position) => Ok((number, Replay::new(position))),
                Err(cause) => Err(cause.at(Place::Line(at))),
            }),
            State::Tags { .. } | State::Outside => Some(Ok((number, Replay::new(self.start)))),
            State::Faulty => None,
        };
        let played = so_far.map(|so_far| {
            let (first, game) = so_far?;
            let game = game
                .followed_by_text(line)
                .map_err(|cause| cause.at(Place::Line(number)))?;
            Ok(State::Moves(first, Box::new(game)))
        });
        match played {
            Some(Ok(state)) => self.state = state,
            Some(Err(error)) => out.extend([Err(error)]),
            None => {}
        }
        if ends_in_result(line) {
            out.extend(self.close());
        }
    }

    pub(super) fn blank_line(&mut self) {
        match &mut self.state {
            State::Faulty => drop(self.close()),
            State::Tags { blank_below, .. } => *blank_below = true,
            State::Outside | State::Moves(..) => {}
        }
    }

    /// Ends the game at the next tags or at the end of the file. Tags without moves or a `FEN` are then
    /// refused as cut off.
    pub(super) fn close_or_refuse(&mut self) -> Option<Item> {
        let State::Tags { line, .. } = self.state else {
            return self.close();
        };
        let cause = "the game has tags but no moves, so it may be cut off; write * if it has none";
        self.close()
            .or_else(|| Some(Err(Malformed::new(cause).at(Place::Line(line)))))
    }

    /// Ends the game. Tags with a `FEN` and no moves are a position.
    pub(super) fn close(&mut self) -> Option<Item> {
        let state = std::mem::replace(&mut self.state, State::Outside);
        let lacks_moves = match &state {
            State::Tags { .. } => true,
            State::Moves(_, game) => game.moves().is_empty(),
            State::Outside | State::Faulty => false,
        };
        if let Some(fault) = self.game_in_tag.take().filter(|_| lacks_moves) {
            return Some(Err(fault));
        }
        let (line, game) = match state {
            State::Moves(line, game) => (line, Ok(*game)),
            State::Tags { fen, .. } => fen.map(|(line, fen)| (line, fen.map(Replay::new)))?,
            State::Outside | State::Faulty => return None,
        };
        let place = Place::Line(line);
        Some(
            game.map(|game| Record::of_game(place, game))
                .map_err(|cause| cause.at(place)),
        )
    }
}

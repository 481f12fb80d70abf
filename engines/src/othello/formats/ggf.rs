//! GGF: `(;GM[Othello]BO[8 <squares> <side>]B[F5//2.4]W[d6/0.00];)`.

use super::fault::quoted;
use super::row::{Row, is_gap};
use super::{MAX_RECORD_BYTES, Malformed, Place, ReadError, Record, Replay};
use crate::othello::{Color, Move, Position};

type Item = Result<Record, ReadError>;

/// The text from `(;` on, if the line begins a game. Servers put a number before it.
pub(super) fn opening(line: &str) -> Option<&str> {
    let text = line.trim_start_matches(|letter: char| letter.is_ascii_digit() || is_gap(letter));
    text.starts_with("(;").then_some(text)
}

/// Cuts lines into games, of which a line may hold several, or a part of one.
#[derive(Default)]
pub(super) struct Ggf {
    games: u64,
    open: Option<Open>,
}

struct Open {
    place: Place,
    /// What follows `(;`, or `None` once that was refused as too long.
    text: Option<String>,
    in_value: bool,
}

impl Ggf {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Reads the games on a line, and returns what is left after the last.
    pub(super) fn push<'a>(
        &mut self,
        line: u64,
        mut text: &'a str,
        out: &mut impl Extend<Item>,
    ) -> &'a str {
        loop {
            if let Some(game) = opening(text) {
                out.extend(self.close());
                self.begin(line);
                text = &game[2..];
            }
            let Some(open) = &mut self.open else {
                return text;
            };
            let end = open.find_end(text);
            out.extend(
                open.append(&text[..end.unwrap_or(text.len())])
                    .err()
                    .map(Err),
            );
            let Some(end) = end else { return "" };
            text = &text[end..];
            if let Some(rest) = text.strip_prefix(";)") {
                out.extend(self.open.take().and_then(Open::finish));
                text = rest;
            }
        }
    }

    fn begin(&mut self, line: u64) {
        self.games += 1;
        let game = self.games;
        self.open = Some(Open {
            place: Place::GameOnLine { game, line },
            text: Some(String::new()),
            in_value: false,
        });
    }

    /// Refuses the open game, whose end never came.
    pub(super) fn close(&mut self) -> Option<Item> {
        let open = self.open.take().filter(|open| open.text.is_some())?;
        Some(Err(Malformed::new(
            "the game is cut off: it does not end with `;)`",
        )
        .at(open.place)))
    }
}

impl Open {
    /// Where the game ends, or the next begins.
    fn find_end(&mut self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        (0..bytes.len()).find(|&index| {
            match bytes[index..] {
                [b'[', ..] => self.in_value = true,
                [b']', ..] => self.in_value = false,
                [b';', b')', ..] | [b'(', b';', ..] => return !self.in_value,
                _ => {}
            }
            false
        })
    }

    fn append(&mut self, more: &str) -> Result<(), ReadError> {
        let Some(text) = &mut self.text else {
            return Ok(());
        };
        if text.len() + more.len() > MAX_RECORD_BYTES {
            self.text = None;
            let cause = format!("the game is longer than the limit of {MAX_RECORD_BYTES} bytes");
            return Err(Malformed(cause).at(self.place));
        }
        text.extend([more, "\n"]);
        Ok(())
    }

    fn finish(self) -> Option<Item> {
        let game = parse_game(&self.text?).map_err(|cause| cause.at(self.place));
        Some(game.map(|game| Record::of_game(self.place, game)))
    }
}

fn parse_game(text: &str) -> Result<Replay, Malformed> {
    let no_board =
        || Malformed::new("the game has no start position; give BO[...] before the moves");
    let mut game: Option<Replay> = None;
    for property in text
        .split(']')
        .filter(|property| !property.trim().is_empty())
    {
        let (key, value) = property.split_once('[').ok_or_else(|| {
            Malformed(format!(
                "{} is not a GGF property such as B[f5]",
                quoted(property)
            ))
        })?;
        match key.trim().to_ascii_uppercase().as_str() {
            "GM" => check_name(value.trim())?,
            "BO" if game.is_some() => {
                return Err(Malformed::new("the game has two start positions"));
            }
            "BO" => game = Some(Replay::new(parse_board(value)?)),
            "B" => play(game.as_mut().ok_or_else(no_board)?, Color::Black, value)?,
            "W" => play(game.as_mut().ok_or_else(no_board)?, Color::White, value)?,
            other if other.bytes().all(|letter| letter.is_ascii_alphanumeric()) => {}
            _ => {
                return Err(Malformed(format!(
                    "{} is not the name of a GGF property",
                    quoted(key)
                )));
            }
        }
    }
    game.ok_or_else(no_board)
}

fn check_name(name: &str) -> Result<(), Malformed> {
    if ["othello", "reversi"]
        .iter()
        .any(|ours| name.eq_ignore_ascii_case(ours))
    {
        return Ok(());
    }
    Err(Malformed(format!(
        "this is a game of {}, not of Othello",
        quoted(name)
    )))
}

fn parse_board(value: &str) -> Result<Position, Malformed> {
    let value = value.trim();
    let (size, squares) = value.split_at(super::transcript::digits(value));
    let size: usize = size
        .parse()
        .map_err(|_| Malformed::new("BO does not begin with the board's size"))?;
    Position::start(size).map_err(Malformed::new)?;
    let Row {
        mut cells,
        side,
        fault,
        rest,
        ..
    } = Row::parse(squares);
    fault.map_or(Ok(()), Err)?;
    cells.extend(side.map(Some));
    match cells.split_last() {
        Some((&Some(side), board)) if board.len() == size * size && rest.is_empty() => {
            let mut board = board.iter();
            Position::from_fn(size, side, |_| *board.next()?).map_err(Malformed::new)
        }
        _ => Err(Malformed(format!(
            "BO has {} letters; it needs {} squares and the side to move",
            cells.len(),
            size * size
        ))),
    }
}

/// Plays `move/eval/seconds` for `color`.
fn play(game: &mut Replay, color: Color, value: &str) -> Result<(), Malformed> {
    let word = value.split('/').next().unwrap_or_default().trim();
    let played: Move = word.parse().map_err(|_| {
        Malformed(format!(
            "{} is not a move; write a square such as f5, or pass",
            quoted(word)
        ))
    })?;
    // Some programs close a finished game with passes.
    if played == Move::Pass && game.position().is_over() {
        return Ok(());
    }
    game.play(played)?;
    match game.position().side() {
        next if next == color => Err(Malformed(format!("{color} plays {played} out of turn"))),
        _ => Ok(()),
    }
}

//! The spelling of a list of moves.

use super::fault::quoted;
use super::{Malformed, Replay};
use crate::othello::{Move, Position, Square};

impl Replay {
    /// Plays a transcript from `start`.
    ///
    /// Moves are in any case, with or without spaces, commas, hyphens and move numbers between
    /// them. A forced pass is implied, or written `pa`, `ps`, `pass` or `--`.
    ///
    /// # Errors
    /// Names the first word that is no move, or the first move that is illegal.
    pub fn parse(start: Position, transcript: &str) -> Result<Self, Malformed> {
        let moves: Vec<Move> = Moves::new(transcript, start.size()).collect::<Result<_, _>>()?;
        Self::new(start).followed_by(&moves)
    }
}

/// The moves that a text spells, legal or not. It ends after the first error.
pub(super) struct Moves<'a> {
    rest: &'a str,
    size: usize,
}

impl<'a> Moves<'a> {
    pub(super) fn new(text: &'a str, size: usize) -> Self {
        Self { rest: text, size }
    }

    fn take_pass(&mut self) -> Option<Move> {
        let begins_with = |word: &&str| {
            let start = self.rest.get(..word.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let word = ["pass", "pa", "ps", "--"].into_iter().find(begins_with)?;
        self.rest = &self.rest[word.len()..];
        Some(Move::Pass)
    }

    fn take_square(&mut self) -> Option<Move> {
        let digits = digits(self.rest.get(1..)?);
        // In `f52.d6` the second digit is the next move's number.
        let numbered = self.rest[1 + digits..].starts_with(NUMBER_ENDS);
        let length = match digits {
            2.. if self.size < 10 && numbered => 2,
            _ => 1 + digits,
        };
        let square: Square = self.rest[..length].parse().ok()?;
        self.rest = &self.rest[length..];
        Some(Move::Place(square))
    }

    /// Skips a separator, a move number or a closing result such as `33-31`.
    fn skip_filler(&mut self) -> bool {
        let (number, after) = self.rest.split_at(digits(self.rest));
        let rest = if number.is_empty() {
            self.rest.strip_prefix(is_separator)
        } else if is_result(after) {
            Some("")
        } else {
            // A number with nothing after it is more likely a square that lost its letter.
            let numbers_a_move =
                after.starts_with(NUMBER_ENDS) || after.contains(char::is_alphabetic);
            numbers_a_move.then_some(after)
        };
        rest.map(|rest| self.rest = rest).is_some()
    }
}

impl Iterator for Moves<'_> {
    type Item = Result<Move, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            if let Some(played) = self.take_pass().or_else(|| self.take_square()) {
                return Some(Ok(played));
            }
            if !self.skip_filler() {
                let word = std::mem::take(&mut self.rest).split(is_separator).next()?;
                let cause = format!(
                    "{} is not a move; write a square such as f5, or pass",
                    quoted(word)
                );
                return Some(Err(Malformed(cause)));
            }
        }
        None
    }
}

const NUMBER_ENDS: [char; 3] = ['.', ')', ':'];

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;.:()-\"'|…".contains(letter)
}

/// Whether the text is the `-31` of a closing `33-31`.
fn is_result(text: &str) -> bool {
    let second = text.strip_prefix('-');
    second.is_some_and(|second| {
        digits(second) > 0 && second[digits(second)..].chars().all(is_separator)
    })
}

/// How many digits the text begins with.
pub(super) fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The move number that a line begins with.
pub(super) fn first_number(line: &str) -> Option<u32> {
    line[..digits(line)].parse().ok()
}

/// Whether a line is meant as moves, even if it has a typing error. A title is not.
pub(super) fn looks_like_moves(line: &str, size: usize) -> bool {
    let first: Vec<_> = Moves::new(line, size).take(2).collect();
    let pairs = line.as_bytes().windows(2);
    let squares = pairs.filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    let letters = line.chars().filter(|letter| letter.is_alphabetic()).count();
    (!first.is_empty() && first.iter().all(Result::is_ok)) || 2 * squares.count() >= letters.max(1)
}

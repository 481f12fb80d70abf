//! The spelling of one line of a board: some squares, and perhaps the side to move.

use super::Malformed;
use super::fault::quoted;
use super::transcript::{count_squares, digits, is_moves};
use crate::{Color, MAX_SIZE};

/// The squares of a board of 4 by 4.
pub(super) const SMALLEST_BOARD: usize = 16;

/// What is on a square.
pub(super) type Cell = Option<Color>;

pub(super) fn cell(letter: char) -> Option<Cell> {
    match letter {
        'X' | 'x' | '*' | 'B' | 'b' | '●' => Some(Some(Color::Black)),
        'O' | 'o' | 'W' | 'w' | '○' => Some(Some(Color::White)),
        '-' | '.' | '□' => Some(None),
        _ => None,
    }
}

/// What may stand between squares without meaning anything.
pub(super) fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '|' | '│' | '/' | ',' | ';' | '"' | '\'')
}

/// One line of a board.
#[derive(Debug, Default)]
pub(super) struct Row<'a> {
    /// The number in the left margin of a diagram.
    pub(super) number: Option<usize>,
    pub(super) cells: Vec<Cell>,
    /// How many squares the first unbroken group has.
    pub(super) group: usize,
    /// The side to move, where it stands apart from the squares.
    pub(super) side: Option<Color>,
    /// What follows the side: scores, moves or nothing.
    pub(super) rest: &'a str,
    pub(super) fault: Option<Malformed>,
}

impl<'a> Row<'a> {
    pub(super) fn parse(line: &'a str) -> Self {
        let (number, mut rest) = split_number(line);
        let mut row = Self::default();
        let mut last_group = 0;
        loop {
            let (word, after) = split_word(rest);
            if word.is_empty() || !word.chars().all(|letter| cell(letter).is_some()) {
                break;
            }
            last_group = word.chars().count();
            if row.cells.is_empty() {
                row.group = last_group;
            }
            row.cells.extend(word.chars().filter_map(cell));
            rest = after;
        }
        // Before a whole position, a number is only an index.
        row.number = number.filter(|_| row.cells.len() <= MAX_SIZE + 1);
        let set_apart = row.group > 1 || row.cells.len() == 1 || is_turn_phrase(rest);
        if last_group == 1 && set_apart {
            row.take_last_as_side();
        }
        row.read_rest(rest.trim_start_matches(is_gap));
        row
    }

    /// Reads the last letter as the side to move, if it is a disc.
    pub(super) fn take_last_as_side(&mut self) {
        if let Some(&Some(side)) = self.cells.last() {
            self.side = Some(side);
            self.cells.pop();
        }
    }

    fn read_rest(&mut self, rest: &'a str) {
        let (word, after) = split_word(rest);
        if rest.is_empty() || self.side.is_some() && is_turn_phrase(rest) {
            return;
        }
        if self.number.is_some() && word.parse().ok() == self.number {
            self.side = side_in(after);
        } else if self.side.is_some() || word.contains(':') && side_in(rest).is_none() {
            self.rest = rest;
        } else if let Some(side) = side_in(rest) {
            self.side = Some(side);
        } else if let Some(side) = color_word(word) {
            (self.side, self.rest) = (Some(side), after);
        } else if self.cells.len() >= SMALLEST_BOARD && follows_board(word) {
            self.rest = rest;
        } else {
            self.cells
                .extend(word.chars().map(|letter| cell(letter).flatten()));
            self.fault = word
                .chars()
                .find(|&letter| cell(letter).is_none())
                .map(no_square);
        }
    }
}

/// Whether a word is a score or moves, and so no more of the board. A lone 0 may be meant as a disc.
fn follows_board(word: &str) -> bool {
    word != "0" && word.parse::<i32>().is_ok()
        || count_squares(word) > 0 && is_moves(word, MAX_SIZE)
}

fn no_square(letter: char) -> Malformed {
    match letter {
        '0' => Malformed::new(
            "the digit 0 is ambiguous: one program reads it as Black, and people type it for the \
             letter O; write X for Black, O for White and - for an empty square",
        ),
        _ => Malformed(format!(
            "{} is not a square; write X for Black, O for White and - for an empty square",
            quoted(letter.encode_utf8(&mut [0; 4]))
        )),
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_gap);
    text.split_at(text.find(is_gap).unwrap_or(text.len()))
}

/// Splits off a leading `7`, `7.` or `7:`. No number begins with 0, which may be meant as a disc.
fn split_number(line: &str) -> (Option<usize>, &str) {
    let (number, rest) = line.split_at(digits(line));
    match number.parse() {
        Ok(value) if !number.starts_with('0') => {
            let mark = [". ", ":", ")"]
                .iter()
                .find_map(|mark| rest.strip_prefix(mark));
            (Some(value), mark.unwrap_or(rest))
        }
        _ => (None, line),
    }
}

pub(super) fn color_word(word: &str) -> Option<Color> {
    let mut letters = word.chars();
    match (letters.next(), letters.next()) {
        (Some(letter), None) => cell(letter).flatten(),
        _ if word.eq_ignore_ascii_case("black") => Some(Color::Black),
        _ if word.eq_ignore_ascii_case("white") => Some(Color::White),
        _ => None,
    }
}

fn is_turn_phrase(text: &str) -> bool {
    let (to, after) = split_word(text);
    let verb = after.trim_start().get(..4).unwrap_or_default();
    to.eq_ignore_ascii_case("to")
        && ["move", "play"]
            .iter()
            .any(|word| verb.eq_ignore_ascii_case(word))
}

/// The side that a caption names: `Black to move`, `O to play`, `White's turn`, `Turn: X`.
pub(super) fn side_in(caption: &str) -> Option<Color> {
    let caption = caption.to_lowercase();
    let words: Vec<&str> = caption
        .split(|letter| is_gap(letter) || ":().!’".contains(letter))
        .filter(|word| !word.is_empty())
        .collect();
    (0..words.len()).find_map(|index| match words[index..] {
        [side, "to", "move" | "play", ..] | [side, "s", "turn" | "move", ..] => color_word(side),
        ["move" | "turn" | "side", side] => color_word(side),
        _ => None,
    })
}

/// Whether a line is meant as squares, even if it has a typing error. A title is not.
pub(super) fn looks_like_squares(line: &str) -> bool {
    let (number, rest) = split_number(line);
    let letters: Vec<char> = rest.chars().filter(|&letter| !is_gap(letter)).collect();
    let leading = letters
        .iter()
        .take_while(|letter| is_square(letter))
        .count();
    let strays = letters.iter().filter(|letter| !is_square(letter)).count();
    has_run_of_squares(rest)
        || number.is_some() && leading >= 4
        || letters.len() >= 3 && strays <= letters.len() / 6
}

/// Whether the text has enough squares in a row for a board. One letter that is only
/// repeated is a rule, and no board.
pub(super) fn has_run_of_squares(text: &str) -> bool {
    let letters: Vec<char> = text.chars().filter(|&letter| !is_gap(letter)).collect();
    let mut runs = letters.split(|letter| !is_square(letter));
    runs.any(|run| run.len() >= SMALLEST_BOARD && run.iter().any(|&other| other != run[0]))
}

/// The digit 0 counts, since it may be meant as a disc.
fn is_square(letter: &char) -> bool {
    cell(*letter).is_some() || *letter == '0'
}

/// Whether a line is the column letters or the frame of a diagram, or underlines or fences text.
pub(super) fn is_decoration(line: &str) -> bool {
    let letters = || line.chars().filter(|&letter| !is_gap(letter));
    let is_frame = |letter| matches!(letter, '+' | '=' | '_' | '`' | '─'..='╿');
    let columns = letters()
        .zip('a'..)
        .take_while(|(letter, column)| letter.eq_ignore_ascii_case(column));
    let columns = columns.count();
    (columns >= 4 && (columns >= 8 || columns == letters().count()))
        || (letters().all(|letter| is_frame(letter) || letter == '-') && letters().any(is_frame))
}

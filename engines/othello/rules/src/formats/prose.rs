//! Lines with words in them: a game with its name, a title, or a form that is not read.

use searchbench_tables::DELIMITERS;

use super::fault::quoted;
use super::fen::parse_fen;
use super::row::has_run_of_squares;
use super::transcript::{SURELY_A_GAME, count_squares, is_moves, legal_length, squares_in};
use super::{Malformed, Record, Replay};
use crate::{Position, Square};

fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || "=:(),;|".contains(letter)
}

/// The moves of a line that also has a name: `c4e3  Straight line`, or `Tiger: f5d6c3d3c4`.
pub(super) fn named_moves(line: &str, start: Position) -> Option<&str> {
    let (before, moves, after) = split_round_moves(line, start.size())?;
    let up_to_name = &line[..before.len() + moves.len()];
    if !after.is_empty() {
        let set_apart = is_wide(&line[up_to_name.len()..line.len() - after.len()]);
        // A title may begin with one square, as in `F5 openings`.
        let is_game = count_squares(moves) > 1 || set_apart && legal_length(start, moves) == 1;
        if !is_game || !is_name_after_moves(after, set_apart) {
            return None;
        }
    }
    if is_moves(up_to_name, start.size()) {
        // Only a number stands before the moves.
        return (!after.is_empty()).then_some(up_to_name);
    }
    let name = before.trim_end_matches(|letter| ends_word(letter) || letter == '-');
    let set_apart = is_wide(&before[name.len()..]);
    let least = if set_apart { 2 } else { SURELY_A_GAME };
    (count_squares(name) == 0 && legal_length(start, moves) >= least).then_some(moves)
}

/// Whether the gap between moves and a name is more than one space.
fn is_wide(gap: &str) -> bool {
    !matches!(gap, "" | " " | "\u{a0}")
}

/// Whether the text is a name, and not the rest of a game that has a typing error. One that is set
/// apart may mention a square, as `Rose 13-b5` does.
fn is_name_after_moves(text: &str, set_apart: bool) -> bool {
    let mut words = text.split(ends_word);
    let mut runs_of_letters = text.split(|letter: char| !letter.is_alphabetic());
    words.next().is_some_and(|first| count_squares(first) == 0)
        && words
            .next_back()
            .is_none_or(|last| last.parse::<Square>().is_err())
        && runs_of_letters.any(|run| run.len() >= 3)
        && count_squares(text) <= usize::from(set_apart)
}

/// Splits a line into the text before its first run of moves and move numbers, that run, and the rest.
fn split_round_moves(line: &str, size: usize) -> Option<(&str, &str, &str)> {
    let (mut moves, mut at) = (None::<(usize, usize)>, 0);
    for piece in line.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        let fits = is_moves(word, size) || word.parse::<u32>().is_ok();
        match moves {
            Some((from, to)) if !fits => {
                return Some((&line[..from], &line[from..to], &line[at..]));
            }
            Some((from, _)) if word.contains(char::is_alphabetic) => {
                moves = Some((from, at + word.len()))
            }
            None if fits && count_squares(word) > 0 => moves = Some((at, at + word.len())),
            _ => {}
        }
        at += piece.len();
    }
    moves.map(|(from, _)| (&line[..from], &line[from..], ""))
}

/// Whether the text is a game or a position, and nothing else.
pub(super) fn is_record(text: &str, start: Position) -> bool {
    legal_length(start, text) > 1 || text.parse::<Record>().is_ok()
}

/// Whether a comment or a tag could be a record: alone, with a name, in a table's row, or mistyped.
pub(super) fn could_be_record(text: &str, start: Position) -> bool {
    let text = text.trim_start_matches(['#', '%', '/']).trim();
    let squares = count_squares(text);
    squares >= SURELY_A_GAME
        || squares > 0 && is_moves(text, start.size())
        || named_moves(text, start).is_some()
        || has_board(text)
        || has_properties(text)
        || is_record(text, start)
        || text.split(DELIMITERS).any(|cell| is_record(cell, start))
}

/// Whether the squares of a board stand anywhere in the text, or its FEN does.
fn has_board(text: &str) -> bool {
    let is_fen = |word: &str| parse_fen(&format!("{word} b")).is_ok();
    has_run_of_squares(text) || text.split([' ', '\t', '"', ':', '=']).any(is_fen)
}

fn has_properties(text: &str) -> bool {
    text.contains("(;") && text.contains('[')
}

/// Why a line must not pass for a title: it seems to hold a record, in a form that is not read.
pub(super) fn unread_record(line: &str, start: Position) -> Option<Malformed> {
    let squares: String = squares_in(line).collect();
    let mut numbers = line
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|word| !word.is_empty());
    let cause = if has_properties(line) {
        "has a GGF or SGF game after other text; begin the line with `(;`"
    } else if has_board(line) {
        "has a position after other text; begin the line with the position"
    } else if count_squares(line) >= SURELY_A_GAME
        || Replay::parse(start, &squares).is_ok_and(|game| game.moves().len() > 1)
    {
        "has moves among other words; put a tab between a game and its name, or begin a comment with %"
    } else if !line.contains(char::is_alphabetic) && numbers.nth(7).is_some() {
        "has numbers for moves, and programs number the squares differently; write squares such as f5"
    } else {
        return None;
    };
    Some(Malformed(format!("{} {cause}", quoted(line))))
}

/// Whether the line begins a JSON object, or an array of strings or objects.
pub(super) fn is_json(line: &str) -> bool {
    let inside = line.trim().strip_prefix(['{', '[']).map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '{']))
}

//! Draws the board, in plain text or in colour.

use crossterm::style::{Color as Ink, Stylize};
use searchbench_engines::othello::{Color, Square};

use crate::game::Game;

const FELT: Ink = Ink::AnsiValue(29);
const GRID: Ink = Ink::AnsiValue(23);
const LEGAL: Ink = Ink::AnsiValue(226);
const LAST: Ink = Ink::AnsiValue(215);
const CURSOR: Ink = Ink::AnsiValue(36);
const BLACK: Ink = Ink::AnsiValue(16);
const WHITE: Ink = Ink::AnsiValue(231);

/// What to draw besides the discs and the last move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    pub(super) legal_moves: bool,
    pub(super) cursor: Option<Square>,
    pub(super) colored: bool,
}

/// The column letters, then the rows.
pub(super) fn lines(game: &Game, marks: Marks) -> Vec<String> {
    let size = game.position().size();
    let legal: Vec<Square> = game.position().legal_squares().collect();
    let letters = ('a'..).take(size).map(|letter| format!(" {letter} "));
    let mut lines = vec![format!("   {}", letters.collect::<String>())];
    let squares: Vec<Square> = game.position().squares().collect();
    for (number, row) in (1..).zip(squares.chunks(size)) {
        let cells = row.iter().map(|&square| {
            let playable = marks.legal_moves && legal.contains(&square);
            cell(game, square, playable, marks)
        });
        lines.push(format!("{number:>2} {}", cells.collect::<String>()));
    }
    lines
}

/// A side's disc, on a scrap of the board if in colour, so that black is black on any terminal.
pub(super) fn disc(color: Color, colored: bool) -> String {
    let (glyph, ink) = face(color);
    if colored {
        format!(" {glyph} ").with(ink).on(FELT).bold().to_string()
    } else {
        glyph.to_string()
    }
}

fn face(color: Color) -> (char, Ink) {
    match color {
        Color::Black => ('●', BLACK),
        Color::White => ('○', WHITE),
    }
}

/// Every mark has a character of its own, so that the board reads the same without colour.
fn cell(game: &Game, square: Square, playable: bool, marks: Marks) -> String {
    let (glyph, ink) = match game.position().disc(square) {
        Some(color) => face(color),
        None if playable => ('*', LEGAL),
        None => ('□', GRID),
    };
    let (left, right, frame, ground) = if marks.cursor == Some(square) {
        ('[', ']', WHITE, CURSOR)
    } else if game.last_square() == Some(square) {
        ('(', ')', LAST, FELT)
    } else {
        (' ', ' ', GRID, FELT)
    };
    if !marks.colored {
        return format!("{left}{glyph}{right}");
    }
    [(left, frame), (glyph, ink), (right, frame)]
        .map(|(character, ink)| character.with(ink).on(ground).bold().to_string())
        .concat()
}

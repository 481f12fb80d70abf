//! What the full screen shows, and what keys do to it.

use crossterm::event::KeyCode;
use crossterm::style::Stylize;
use searchbench_engines::othello::{Color, Move, Square};

use super::board::{self, Marks};
use super::command::Command;
use super::narration;
use crate::game::Game;
use crate::session::{News, Phase, Session};

/// How many of the latest messages stay in sight.
const LOG_LINES: usize = 3;
const MAX_TYPED: usize = 8;

pub(super) struct View {
    shown: Game,
    cursor: Square,
    typed: String,
    log: Vec<String>,
}

impl View {
    pub(super) fn new(game: &Game) -> Self {
        let mut squares = game
            .position()
            .legal_squares()
            .chain(game.position().squares());
        Self {
            shown: game.clone(),
            cursor: squares.next().expect("a board has squares"),
            typed: String::new(),
            log: Vec::new(),
        }
    }

    /// Catches up with the game.
    pub(super) fn update(&mut self, game: &Game, news: Option<News>) {
        if *game != self.shown {
            self.log.extend(narration::changes(&self.shown, game));
            self.shown = game.clone();
        }
        match news {
            Some(News::Note(note)) => self.log.push(note),
            Some(News::Hint(square)) => {
                self.cursor = square;
                self.log.push(format!("Hint: {square}"));
            }
            None => {}
        }
    }

    pub(super) fn complain(&mut self, error: &anyhow::Error) {
        self.log.push(format!("{error:#}"));
    }

    /// Takes a key, and returns the command that it completes.
    pub(super) fn press(&mut self, key: KeyCode) -> anyhow::Result<Option<Command>> {
        let typing = !self.typed.is_empty();
        match key {
            KeyCode::Up => self.step(-1, 0),
            KeyCode::Down => self.step(1, 0),
            KeyCode::Left => self.step(0, -1),
            KeyCode::Right => self.step(0, 1),
            KeyCode::Tab => self.cycle(false),
            KeyCode::BackTab => self.cycle(true),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Backspace => drop(self.typed.pop()),
            KeyCode::Enter | KeyCode::Char(' ') if typing => {
                return std::mem::take(&mut self.typed).parse().map(Some);
            }
            KeyCode::Enter | KeyCode::Char(' ') => {
                return Ok(Some(Command::Play(Move::Place(self.cursor))));
            }
            KeyCode::Char('?') => return Ok(Some(Command::Hint)),
            KeyCode::Char('u' | 'U') if !typing => return Ok(Some(Command::Undo)),
            KeyCode::Char('q' | 'Q') if !typing => return Ok(Some(Command::Quit)),
            KeyCode::Char(character) if character.is_ascii_alphanumeric() => self.enter(character),
            _ => {}
        }
        Ok(None)
    }

    fn enter(&mut self, character: char) {
        if self.typed.len() < MAX_TYPED {
            self.typed.push(character.to_ascii_lowercase());
        }
        let named = self.typed.parse().ok();
        let mut squares = self.shown.position().squares();
        self.cursor = squares
            .find(|&square| Some(square) == named)
            .unwrap_or(self.cursor);
    }

    fn step(&mut self, down: isize, right: isize) {
        let size = self.shown.position().size();
        let shift = |line: usize, by: isize| (line + size).wrapping_add_signed(by) % size;
        let (row, column) = (self.cursor.row(), self.cursor.column());
        self.cursor = Square::new(shift(row, down), shift(column, right)).unwrap_or(self.cursor);
        self.typed.clear();
    }

    fn cycle(&mut self, backwards: bool) {
        let mut legal: Vec<Square> = self.shown.position().legal_squares().collect();
        let passed = legal.partition_point(|&square| {
            square < self.cursor || (square == self.cursor && !backwards)
        });
        legal.rotate_left(passed);
        let next = if backwards {
            legal.last()
        } else {
            legal.first()
        };
        self.cursor = next.copied().unwrap_or(self.cursor);
        self.typed.clear();
    }

    /// The board with the score beside it, the latest messages, and the prompt.
    pub(super) fn lines(&self, session: &dyn Session, columns: usize) -> Vec<String> {
        let phase = session.phase();
        let on_turn = phase == Phase::YourMove;
        let mut lines = vec![String::new()];
        lines.extend(self.table(session, on_turn));
        lines.push(String::new());
        let log = &self.log[self.log.len().saturating_sub(LOG_LINES)..];
        let older = log.len().saturating_sub(1);
        lines.extend(
            log[..older]
                .iter()
                .map(|line| line.as_str().dim().to_string()),
        );
        lines.extend(
            log.last()
                .map(|line| fold(line, columns))
                .unwrap_or_default(),
        );
        match phase {
            Phase::YourMove => {
                let prompt = format!("{} to move:", self.shown.position().side());
                lines.push(format!("{} {}", prompt.bold(), self.entry()));
            }
            Phase::Busy(text) | Phase::Waiting(text) => lines.extend(fold(&text, columns)),
            Phase::Over => {}
        }
        lines.extend([String::new(), keys(session).dim().to_string()]);
        lines
    }

    /// The board with the score beside it, which also stays in the terminal after the game.
    pub(super) fn table(&self, session: &dyn Session, on_turn: bool) -> Vec<String> {
        let marks = Marks {
            legal_moves: on_turn,
            cursor: on_turn.then_some(self.cursor),
            colored: true,
        };
        let mut lines = board::lines(&self.shown, marks);
        for (line, color) in lines[1..]
            .iter_mut()
            .step_by(2)
            .zip([Color::Black, Color::White])
        {
            let arrow = if self.shown.turn() == Some(color) {
                '▸'
            } else {
                ' '
            };
            let score = format!("{color} {:>3}", self.shown.position().count(color));
            let (disc, player) = (board::disc(color, true), session.player(color));
            *line += &format!("   {arrow} {disc} {}  {}", score.bold(), player.dim());
        }
        lines
    }

    fn entry(&self) -> String {
        match self.typed.as_str() {
            "" => self.cursor.to_string().dim().to_string(),
            typed => format!("{typed}_"),
        }
    }
}

fn keys(session: &dyn Session) -> &'static str {
    if session.is_casual() {
        "Arrows, Tab or a square, then Enter · u undo · ? hint · q quit"
    } else {
        "Arrows, Tab or a square, then Enter · q quit"
    }
}

/// Cuts text into lines that fit the screen.
fn fold(text: &str, columns: usize) -> Vec<String> {
    let fold_line = |line: &str| -> Vec<String> {
        let characters: Vec<char> = line.chars().collect();
        let pieces = characters.chunks(columns.max(1));
        pieces.map(|piece| piece.iter().collect()).collect()
    };
    text.lines().flat_map(fold_line).collect()
}

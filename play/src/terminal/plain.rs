//! The game as lines of text, for pipes, scripts and screen readers.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use searchbench_engines::othello::{Color, Move, Position};

use super::board::{self, Marks};
use super::command::{Command, parse_line};
use super::{Ending, narration};
use crate::lines;
use crate::output::say;
use crate::session::{News, Phase, Session};

const TICK: Duration = Duration::from_millis(50);

/// Commands wait for their turn, so a whole game can be piped in at once.
pub(super) fn run(session: &mut dyn Session) -> Result<Ending> {
    let mut input = Input::new();
    let mut shown = session.game().clone();
    let mut announced = None;
    show(session)?;
    loop {
        let phase = session.phase();
        if *session.game() != shown {
            say!(
                "\n{}",
                narration::changes(&shown, session.game()).join("\n")
            )?;
            show(session)?;
            (shown, announced) = (session.game().clone(), None);
        }
        if announced.as_ref() != Some(&phase) {
            announce(session, &phase)?;
            announced = Some(phase.clone());
        }
        let command = match phase {
            Phase::Over => Some(Command::Quit),
            Phase::YourMove => input.next(shown.position())?,
            Phase::Waiting(_) => input
                .quit_requested(shown.position())?
                .then_some(Command::Quit),
            Phase::Busy(_) => None,
        };
        match command {
            Some(Command::Quit) => return Ok(Ending::Left),
            // A script may spell out the passes that the game has played by itself.
            Some(Command::Play(Move::Pass)) if shown.passed().is_some() => {}
            Some(command) => command.obey(session).or_else(|error| say!("{error:#}"))?,
            None => listen(session, &phase)?,
        }
    }
}

fn listen(session: &mut dyn Session, phase: &Phase) -> Result<()> {
    let wait = match phase {
        Phase::YourMove => Duration::ZERO,
        _ => TICK,
    };
    match session.advance(wait)? {
        Some(News::Note(note)) => say!("{note}")?,
        Some(News::Hint(square)) => say!("Hint: {square}")?,
        None => {}
    }
    Ok(())
}

fn show(session: &dyn Session) -> io::Result<()> {
    let marks = Marks {
        legal_moves: true,
        ..Marks::default()
    };
    for line in board::lines(session.game(), marks) {
        say!("{}", line.trim_end())?;
    }
    let [black, white] = [Color::Black, Color::White].map(|color| {
        let disc = board::disc(color, false);
        let count = session.game().position().count(color);
        match session.player(color).as_str() {
            "" => format!("{disc} {color} {count}"),
            player => format!("{disc} {color} {count} ({player})"),
        }
    });
    say!("{black}   {white}")
}

fn announce(session: &dyn Session, phase: &Phase) -> io::Result<()> {
    let position = session.game().position();
    match phase {
        Phase::YourMove => {
            let squares: Vec<String> = position.legal_squares().map(|s| s.to_string()).collect();
            say!("{} to move: {}", position.side(), squares.join(" "))
        }
        Phase::Waiting(text) => say!("{text}"),
        Phase::Busy(_) | Phase::Over => Ok(()),
    }
}

struct Input {
    lines: Receiver<io::Result<String>>,
    commands: VecDeque<Command>,
    ended: bool,
}

impl Input {
    fn new() -> Self {
        Self {
            lines: lines::spawn(io::stdin()),
            commands: VecDeque::new(),
            ended: false,
        }
    }

    /// The next command if one comes soon. The end of input quits.
    fn next(&mut self, position: &Position) -> Result<Option<Command>> {
        self.fill(position, TICK)?;
        let command = self.commands.pop_front();
        Ok(command.or(self.ended.then_some(Command::Quit)))
    }

    fn quit_requested(&mut self, position: &Position) -> Result<bool> {
        self.fill(position, Duration::ZERO)?;
        Ok(self.commands.front() == Some(&Command::Quit))
    }

    fn fill(&mut self, position: &Position, wait: Duration) -> Result<()> {
        if !self.commands.is_empty() {
            return Ok(());
        }
        match self.lines.recv_timeout(wait) {
            Ok(line) => match parse_line(&line?, position) {
                Ok(commands) => self.commands.extend(commands),
                Err(error) => say!("{error}")?,
            },
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => self.ended = true,
        }
        Ok(())
    }
}

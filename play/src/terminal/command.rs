//! What a person can type.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use searchbench_engines::othello::formats::Replay;
use searchbench_engines::othello::{Move, Position};

use crate::session::{Phase, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Play(Move),
    Undo,
    Hint,
    Quit,
}

impl FromStr for Command {
    type Err = anyhow::Error;

    fn from_str(word: &str) -> Result<Self> {
        Ok(match word.to_lowercase().as_str() {
            "u" | "undo" => Self::Undo,
            "?" | "h" | "hint" => Self::Hint,
            "q" | "quit" | "exit" => Self::Quit,
            _ => Self::Play(word.parse().map_err(|_| {
                let start: String = word.chars().take(20).collect();
                let shown = start.escape_debug();
                anyhow!("`{shown}` is not a move; type a square such as f5, or undo, hint or quit")
            })?),
        })
    }
}

impl Command {
    /// Carries the command out, or says why not. Quitting is left to the caller.
    pub(super) fn obey(self, session: &mut dyn Session) -> Result<()> {
        let on_turn = session.phase() == Phase::YourMove;
        match self {
            Self::Quit => Ok(()),
            Self::Undo => session.undo(),
            Self::Hint | Self::Play(_) if !on_turn => bail!("it is not your turn"),
            Self::Hint => session.hint(),
            Self::Play(played) => {
                session.game().position().play(played)?;
                match played {
                    Move::Place(square) => session.play(square),
                    Move::Pass => Ok(()),
                }
            }
        }
    }
}

/// The commands on a line: a transcript that goes on from `position`, or words.
pub(super) fn parse_line(line: &str, position: &Position) -> Result<Vec<Command>> {
    if let Ok(replay) = Replay::parse(*position, line) {
        return Ok(replay.moves().iter().copied().map(Command::Play).collect());
    }
    let words = line.split(|letter: char| letter.is_whitespace() || letter == ',');
    words
        .filter(|word| !word.is_empty())
        .map(str::parse)
        .collect()
}

//! One side of a match: our computer with some settings, or a GTP program.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::{Args, FromArgMatches};
use searchbench_engines::othello::{Color, Move, Position};
use searchbench_engines::{Cancel, unknown_word};

use crate::computer::{Computer, Strength, cancel_at};
use crate::gtp::Program;

/// An entrant as the command line spells it.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    spelling: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Ours(Strength),
    Gtp(Vec<String>),
}

impl Entrant {
    pub(super) fn start(&self, seed: u64, timeout: Duration) -> Result<Player> {
        Ok(match &self.kind {
            Kind::Ours(strength) => {
                Player::Ours(Box::new(Computer::new(strength.clone(), seed)?), timeout)
            }
            Kind::Gtp(command) => Player::Gtp(Program::start(command, timeout)?),
        })
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}

/// Reads `gtp:COMMAND`, `KEY=VALUE,...`, or a bare level.
impl FromStr for Entrant {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let spelling = match text.trim() {
            level if level.parse::<u32>().is_ok() => format!("level={level}"),
            text => text.to_owned(),
        };
        let kind = match spelling.strip_prefix("gtp:") {
            Some(command) => Kind::Gtp(words(command)?),
            None => Kind::Ours(strength(&spelling)?),
        };
        Ok(Self { spelling, kind })
    }
}

fn words(command: &str) -> Result<Vec<String>> {
    // On Windows a backslash belongs to the path.
    let escaped = if cfg!(windows) { r"\\" } else { r"\" };
    shlex::split(&command.replace('\\', escaped)).ok_or_else(|| anyhow!("a quote is not closed"))
}

/// Reads `depth=6,eval=classic` with the parser of `--depth 6 --eval classic`.
fn strength(settings: &str) -> Result<Strength> {
    let mut options: Vec<String> = Vec::new();
    for pair in settings.split(',').map(str::trim) {
        ensure!(
            pair.contains('='),
            "write a level, settings such as depth=6,eval=classic, or gtp:COMMAND"
        );
        let key = pair.split('=').next().unwrap_or_default();
        match options.last_mut() {
            _ if Strength::KEYS.contains(&key) => options.push(format!("--{pair}")),
            Some(engine) if engine.starts_with("--engine=") && engine.contains(':') => {
                *engine += &format!(",{pair}");
            }
            _ => return Err(anyhow!(unknown_word("setting", key, &Strength::KEYS))),
        }
    }
    let has = |key: &str| options.iter().any(|option| option.starts_with(key));
    ensure!(
        has("--engine=") || !has("--program="),
        "name the program's engine too, with engine=NAME"
    );
    Strength::augment_args(clap::Command::new("").no_binary_name(true))
        .try_get_matches_from(options)
        .and_then(|matches| Strength::from_arg_matches(&matches))
        .map_err(|error| {
            let message = error.to_string().replace("--", "");
            let line = message.lines().next().unwrap_or_default();
            anyhow!(line.trim_start_matches("error: ").to_owned())
        })
}

/// An entrant that is ready to play.
pub(super) enum Player {
    /// With the time after which a user's own program counts as hung.
    Ours(Box<Computer>, Duration),
    Gtp(Program),
}

impl Player {
    /// Finds out before the match whether the player would refuse its board.
    pub(super) fn check(&mut self, size: usize) -> Result<()> {
        match self {
            Self::Ours(computer, _) => computer.check(&Position::start(size)?),
            Self::Gtp(program) => program.new_game(size),
        }
    }

    pub(super) fn new_game(&mut self, size: usize) -> Result<()> {
        match self {
            Self::Ours(..) => Ok(()),
            Self::Gtp(program) => program.new_game(size),
        }
    }

    /// Tells of a move that the player did not choose.
    pub(super) fn tell(&mut self, color: Color, played: Move) -> Result<()> {
        match self {
            Self::Ours(..) => Ok(()),
            Self::Gtp(program) => program.tell(color, played),
        }
    }

    /// The player's move, or `None` if it resigns.
    pub(super) fn choose(&mut self, position: &Position) -> Result<Option<Move>> {
        match self {
            Self::Ours(computer, timeout) => {
                let cancel = Cancel::default();
                let square = if computer.runs_program() {
                    cancel_at(Instant::now() + *timeout, &cancel, || {
                        computer.choose(position, &cancel)
                    })
                } else {
                    computer.choose(position, &cancel)
                };
                let limit = humantime::format_duration(*timeout);
                ensure!(
                    !cancel.is_raised(),
                    "it did not move within {limit}; --timeout allows more"
                );
                Ok(Some(Move::Place(square?)))
            }
            Self::Gtp(program) => program.choose(position.side()),
        }
    }
}

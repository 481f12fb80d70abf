//! How well the computer plays: a level, or settings of one's own.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use searchbench_engines::MAX_THREADS;
use searchbench_engines::othello::{Eval, MAX_DEPTH};
use serde::{Deserialize, Serialize};

/// From 1, which a beginner can beat, to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64", into = "i64")]
pub(crate) struct Level(u8);

impl Level {
    pub(crate) const COUNT: usize = 5;
    const DEFAULT: Self = Self(3);
    const TOP: Self = Self(5);

    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    fn recipe(self) -> Recipe {
        let to_depth = |depth, eval| Recipe {
            depth: Some(depth),
            eval,
            ..Recipe::default()
        };
        match self.0 {
            1 => Recipe {
                random_share: 0.5,
                ..to_depth(1, Some(Eval::Discs))
            },
            2 => to_depth(1, Some(Eval::Classic)),
            3 => to_depth(3, Some(Eval::Classic)),
            4 => Recipe {
                // On a large board, looking six moves ahead can take longer than level 5's second.
                time_on_large_boards: Some(Duration::from_millis(250)),
                ..to_depth(6, None)
            },
            _ => Recipe {
                time: Some(Duration::from_secs(1)),
                ..Recipe::default()
            },
        }
    }
}

impl TryFrom<i64> for Level {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        match number {
            1..=5 => Ok(Self(number as u8)),
            _ => Err(format!("there is no level {number}; use 1 to 5")),
        }
    }
}

impl From<Level> for i64 {
    fn from(level: Level) -> Self {
        level.0.into()
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number: i64 = text.parse().map_err(|_| "use a level from 1 to 5")?;
        number.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", self.0)
    }
}

/// The search settings that a [`Strength`] stands for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recipe {
    /// Without one, the computer goes as deep as time allows and solves what it can.
    pub(super) depth: Option<u32>,
    pub(super) time: Option<Duration>,
    /// The limit on boards above 8 by 8, unless `time` is set.
    time_on_large_boards: Option<Duration>,
    /// Without one, the best for the board.
    pub(super) eval: Option<Eval>,
    /// The share of moves played at random.
    pub(super) random_share: f64,
}

impl Recipe {
    /// The most time for a move on a board of `size`.
    pub(super) fn time_on(&self, size: usize) -> Option<Duration> {
        self.time.or(self.time_on_large_boards.filter(|_| size > 8))
    }
}

/// The computer's settings, as given.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The computer")]
pub(crate) struct Strength {
    /// From 1 (beginner) to 5 (full strength, a second a move) [default: 3]
    #[arg(long, short, value_name = "L")]
    level: Option<Level>,
    /// Look this many moves ahead, in place of a level
    #[arg(long, value_name = "D", conflicts_with = "level")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// The most time for a move, such as 500ms; alone, it sets level 5's limit
    #[arg(long, value_name = "T", value_parser = crate::duration::parse)]
    time: Option<Duration>,
    /// discs, classic or pattern [default: the level's, or the best for the board]
    #[arg(long, value_name = "NAME")]
    eval: Option<Eval>,
    /// A search engine, as `searchbench list` names them [default: the fastest]
    #[arg(long, value_name = "NAME[:KEY=VALUE,...]")]
    pub(super) engine: Option<String>,
    /// Your own searchbench binary, which has the engine
    #[arg(long, value_name = "PATH", requires = "engine")]
    pub(super) program: Option<PathBuf>,
    /// Threads for a parallel engine [default: 1]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
}

impl Strength {
    /// The keys of the fields above, for places where they are written `key=value`.
    pub(crate) const KEYS: [&str; 7] = [
        "level", "depth", "time", "eval", "engine", "program", "threads",
    ];

    /// Strong enough to be worth asking, and quick.
    pub(crate) fn for_hints() -> Self {
        Self {
            time: Some(Duration::from_millis(300)),
            depth: Some(8),
            ..Self::default()
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads.map_or(1, usize::from)
    }

    pub(super) fn recipe(&self) -> Recipe {
        let base = self.level().map(Level::recipe).unwrap_or_default();
        Recipe {
            depth: self.depth.or(base.depth),
            time: self.time.or(base.time),
            eval: self.eval.or(base.eval),
            ..base
        }
    }

    fn level(&self) -> Option<Level> {
        match (self.level, self.depth, self.time) {
            (None, None, None) => Some(Level::DEFAULT),
            (None, None, Some(_)) => Some(Level::TOP),
            (level, ..) => level,
        }
    }
}

impl From<Level> for Strength {
    fn from(level: Level) -> Self {
        Self {
            level: Some(level),
            ..Self::default()
        }
    }
}

/// A short name, such as `level 3` or `depth 6, pattern`.
impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.level().map(|level| level.to_string()),
            self.depth.map(|depth| format!("depth {depth}")),
            self.time
                .map(|time| humantime::format_duration(time).to_string()),
            self.eval.map(|eval| eval.to_string()),
            self.engine.clone(),
            self.threads.map(|threads| format!("{threads} threads")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        f.pad(&parts.join(", "))
    }
}

//! What is wrong with a file, and where.

use std::{fmt, io};

/// Why a file cannot be read.
#[derive(Debug)]
pub enum Fault {
    /// The line with this number, from 1, is wrong.
    Line(u64, String),
    /// The file as a whole is of no use.
    File(String),
    /// The system could not read on.
    Io(io::Error),
}

impl Fault {
    /// The message for a user, who knows the file as `name`.
    pub fn in_file(&self, name: impl fmt::Display) -> String {
        match self {
            Self::Line(..) => format!("{name}, {self}"),
            Self::File(_) | Self::Io(_) => format!("cannot read {name}: {self}"),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line, cause) => write!(f, "line {line}: {cause}"),
            Self::File(cause) => f.write_str(cause),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Fault {}

/// The start of a user's text, safe to quote in a one-line message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 24;
    let mut letters = text.trim().chars();
    let start: String = letters.by_ref().take(SHOWN).collect();
    let more = if letters.next().is_some() { "..." } else { "" };
    format!("`{}{more}`", start.escape_debug())
}

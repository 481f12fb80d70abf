//! The one spelling of a position that the project writes: its squares, a space, the side to move.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Color, Position};

/// The squares a1, b1 ... in `X`, `O` and `-`, a space, and the side to move.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |disc: Option<Color>| match disc {
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
            None => '-',
        };
        let squares: String = self
            .squares()
            .map(|square| letter(self.disc(square)))
            .collect();
        write!(f, "{squares} {}", letter(Some(self.side())))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

/// Reads what `Display` writes.
impl std::str::FromStr for Position {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let disc = |letter: u8| match letter {
            b'X' => Some(Color::Black),
            b'O' => Some(Color::White),
            _ => None,
        };
        let (squares, side) = text.split_once(' ').ok_or("no side to move")?;
        let side = side
            .bytes()
            .next()
            .and_then(disc)
            .ok_or("no side to move")?;
        let mut letters = squares.bytes();
        Self::from_fn(squares.len().isqrt(), side, |_| {
            letters.next().and_then(disc)
        })
        .map_err(|error| error.to_string())
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

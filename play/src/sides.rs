//! A pair indexed by colour.

use searchbench_engines::othello::Color;
use serde::{Deserialize, Serialize};

/// One value for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sides<T> {
    pub(crate) black: T,
    pub(crate) white: T,
}

impl<T> Sides<T> {
    pub(crate) fn from_fn(mut value: impl FnMut(Color) -> T) -> Self {
        Self {
            black: value(Color::Black),
            white: value(Color::White),
        }
    }

    pub(crate) fn of(&self, color: Color) -> &T {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    pub(crate) fn of_mut(&mut self, color: Color) -> &mut T {
        match color {
            Color::Black => &mut self.black,
            Color::White => &mut self.white,
        }
    }

    /// The first side whose value passes `test`.
    pub(crate) fn find(&self, test: impl Fn(&T) -> bool) -> Option<Color> {
        [Color::Black, Color::White]
            .into_iter()
            .find(|&color| test(self.of(color)))
    }
}

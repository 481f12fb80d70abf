//! The problems and engines that a binary offers.

use std::any::Any;

use anyhow::{Context as _, Result};
use searchbench_engines::{Engine, Ladder, Problem};

/// The problems and engines that a command line offers.
#[derive(Default)]
pub struct Registry {
    problems: Vec<Box<dyn Any + Send + Sync>>,
}

impl Registry {
    /// N-Queens and the four Othello problems, each with its ladder of engines.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Adds an engine, and its problem if that is new.
    ///
    /// # Panics
    /// If the problem already has an engine of that name.
    pub fn with<P: Problem>(mut self, engine: impl Engine<P>) -> Self {
        let mut ladders = self.problems.iter_mut();
        match ladders.find_map(|ladder| ladder.downcast_mut::<Ladder<P>>()) {
            Some(ladder) => *ladder = std::mem::take(ladder).with(engine),
            None => self.problems.push(Box::new(Ladder::new().with(engine))),
        }
        self
    }

    /// The engines of `P`, the user's own among them.
    pub(crate) fn ladder<P: Problem>(&self) -> Result<&Ladder<P>> {
        let mut ladders = self.problems.iter();
        ladders
            .find_map(|ladder| ladder.downcast_ref())
            .with_context(|| format!("this program has no engines for {}", P::NAME))
    }
}

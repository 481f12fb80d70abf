//! The problems and engines that a binary offers.

mod erased;

use std::any::Any;

use anyhow::{Context as _, Result};
use searchbench_engines::clique::Clique;
use searchbench_engines::othello::{Game, Perft, Search, Solve};
use searchbench_engines::puzzle15::Puzzle15;
use searchbench_engines::queens::Queens;
use searchbench_engines::uts::Uts;
use searchbench_engines::{Engine, Ladder, Problem, Refusal, unknown_word};

pub(crate) use erased::{AnyProblem, Solved, Trial};

/// The problems and engines that a command line offers. The default has none.
#[derive(Default)]
pub struct Registry {
    problems: Vec<Box<dyn AnyProblem>>,
}

impl Registry {
    /// Every built-in problem, each with its ladder of engines.
    pub fn builtin() -> Self {
        Self {
            problems: vec![
                Box::new(Queens::ladder()),
                Box::new(Perft::ladder()),
                Box::new(Search::ladder()),
                Box::new(Solve::ladder()),
                Box::new(Game::ladder()),
                Box::new(Uts::ladder()),
                Box::new(Clique::ladder()),
                Box::new(Puzzle15::ladder()),
            ],
        }
    }

    /// Adds an engine, and its problem if that is new.
    ///
    /// # Panics
    /// If the engine's name, or a new problem's, is taken: results would be filed under another.
    pub fn with<P: Problem>(mut self, engine: impl Engine<P>) -> Self {
        let mut problems = self.problems.iter_mut();
        let Some(problem) = problems.find(|problem| problem.name() == P::NAME) else {
            self.problems.push(Box::new(Ladder::new().with(engine)));
            return self;
        };
        let Some(ladder) = (&mut **problem as &mut dyn Any).downcast_mut::<Ladder<P>>() else {
            panic!("there already is another problem named `{}`", P::NAME);
        };
        *ladder = std::mem::take(ladder).with(engine);
        self
    }

    /// Adds several engines, such as the four of a [`tree`](crate::tree).
    ///
    /// # Panics
    /// As for [`with`](Self::with).
    pub fn with_all<P: Problem, E: Engine<P>>(self, engines: impl IntoIterator<Item = E>) -> Self {
        engines.into_iter().fold(self, Self::with)
    }

    /// The engines of `P`, the user's own among them.
    pub(crate) fn ladder<P: Problem>(&self) -> Result<&Ladder<P>> {
        self.problems()
            .find_map(|problem| (problem as &dyn Any).downcast_ref())
            .with_context(|| format!("this program has no engines for {}", P::NAME))
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &dyn AnyProblem> {
        self.problems.iter().map(|problem| &**problem)
    }

    pub(crate) fn problem(&self, name: &str) -> Result<&dyn AnyProblem, Refusal> {
        let found = self.problems().find(|problem| problem.name() == name);
        found.ok_or_else(|| {
            let names: Vec<&str> = self.problems().map(AnyProblem::name).collect();
            Refusal::new(unknown_word("problem", name, &names))
        })
    }
}

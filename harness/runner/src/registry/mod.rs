//! The problems and engines that a binary offers.

mod erased;
mod instances;

use std::any::Any;

use searchbench_kit::{Engine, Ladder, Problem, Refusal, unknown_word};

use crate::protocol::dialogue::{Listing, Origin};
pub(crate) use erased::{AnyProblem, Solved, Trial};

/// The problems and engines that a program offers. The default has none.
#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

struct Entry {
    problem: Box<dyn AnyProblem>,
    origin: Origin,
    /// Of each engine, in the ladder's order.
    origins: Vec<Origin>,
}

impl Entry {
    fn new<P: Problem>(ladder: Ladder<P>, origin: Origin, of_engines: Origin) -> Self {
        Self {
            origins: ladder.engines().map(|_| of_engines).collect(),
            problem: Box::new(ladder),
            origin,
        }
    }
}

impl Registry {
    /// Adds a problem of ours, whose name and engines' names users may take for their own.
    pub fn with_builtin<P: Problem>(mut self, ladder: Ladder<P>) -> Self {
        (self.entries).push(Entry::new(ladder, Origin::BuiltIn, Origin::BuiltIn));
        self
    }

    pub fn with<P: Problem>(mut self, engine: impl Engine<P>) -> Self {
        let mut entries = self.entries.iter_mut();
        let Some(entry) = entries.find(|entry| entry.problem.name() == P::NAME) else {
            let ladder = Ladder::new().with(engine);
            (self.entries).push(Entry::new(ladder, Origin::Own, Origin::Own));
            return self;
        };
        let Some(ladder) = (&mut *entry.problem as &mut dyn Any).downcast_mut::<Ladder<P>>() else {
            let is_all_ours = entry.origins.iter().all(|&it| it == Origin::BuiltIn);
            assert!(
                is_all_ours,
                "there already is a problem named `{}`",
                P::NAME
            );
            *entry = Entry::new(Ladder::new().with(engine), Origin::Replacement, Origin::Own);
            return self;
        };
        let name = engine.describe().name;
        let namesake = ladder.engines().position(|rung| rung.name == name);
        match namesake.filter(|&place| entry.origins[place] == Origin::BuiltIn) {
            Some(place) => {
                ladder.replace(place, engine);
                entry.origins[place] = Origin::Replacement;
            }
            None => {
                *ladder = std::mem::take(ladder).with(engine);
                entry.origins.resize(ladder.engines().count(), Origin::Own);
            }
        }
        self
    }

    pub(crate) fn listings(&self) -> Vec<Listing> {
        let list = |entry: &Entry| entry.problem.listing(entry.origin, &entry.origins);
        self.entries.iter().map(list).collect()
    }

    pub(crate) fn problem(&self, name: &str) -> Result<&dyn AnyProblem, Refusal> {
        let problems = || self.entries.iter().map(|entry| &*entry.problem);
        problems().find(|it| it.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(problems().map(AnyProblem::name));
            Refusal::new(unknown_word("problem", name, &names))
        })
    }
}

//! The problems and engines that a binary offers.

mod entry;
mod erased;
mod instances;
mod trial;

use std::any::{Any, TypeId};

use searchbench_kit::{Engine, Ladder, Problem, Refusal, unknown_word};

use crate::protocol::dialogue::{Listing, Origin};
pub(crate) use entry::Entry;
use erased::AnyLadder;
pub(crate) use trial::{Solved, Trial};

/// The problems and engines that a program offers. The default has none.
#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

impl Registry {
    /// Adds a problem of ours, whose name and engines' names users may take for their own.
    pub fn with_builtin<P: Problem>(mut self, ladder: Ladder<P>) -> Self {
        self.push(Box::new(ladder), Origin::BuiltIn);
        self
    }

    pub fn with<P: Problem>(mut self, engine: impl Engine<P>) -> Self {
        let entry = self.entry_for(P::NAME, TypeId::of::<Ladder<P>>(), || {
            Box::new(Ladder::<P>::new())
        });
        let place = entry.give_up(engine.describe().name);
        let ladder: &mut Ladder<P> = (&mut *entry.ladder as &mut dyn Any)
            .downcast_mut()
            .expect("the entry has that type");
        match place {
            Some(place) => ladder.replace(place, engine),
            None => *ladder = std::mem::take(ladder).with(engine),
        }
        entry.note_new_engines();
        self
    }

    fn push(&mut self, ladder: Box<dyn AnyLadder>, origin: Origin) {
        self.entries.push(Entry::new(ladder, origin));
    }

    /// The entry of the problem with this `name` and this `kind` of ladder. If there is none, an
    /// `empty` one is added, or takes the place of a built-in problem of that name.
    fn entry_for(&mut self, name: &str, kind: TypeId, empty: NewLadder) -> &mut Entry {
        let place = self.entries.iter().position(|entry| entry.name() == name);
        let place = place.unwrap_or_else(|| {
            self.push(empty(), Origin::Own);
            self.entries.len() - 1
        });
        let entry = &mut self.entries[place];
        if (&*entry.ladder as &dyn Any).type_id() != kind {
            let is_ours = entry.is_all_built_in();
            assert!(is_ours, "there already is a problem named `{name}`");
            *entry = Entry::new(empty(), Origin::Replacement);
        }
        entry
    }

    pub(crate) fn listings(&self) -> Vec<Listing> {
        self.entries.iter().map(Entry::listing).collect()
    }

    pub(crate) fn problem(&self, name: &str) -> Result<&Entry, Refusal> {
        let entry = self.entries.iter().find(|entry| entry.name() == name);
        entry.ok_or_else(|| {
            let names = Vec::from_iter(self.entries.iter().map(Entry::name));
            Refusal::new(unknown_word("problem", name, &names))
        })
    }
}

type NewLadder = fn() -> Box<dyn AnyLadder>;

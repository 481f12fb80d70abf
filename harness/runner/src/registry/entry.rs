//! One problem of a registry: where it and its engines come from, and what the harness may ask of it.

use std::path::Path;

use searchbench_kit::{Refusal, Spec};
use serde_json::Value as Json;

use super::erased::AnyLadder;
use super::instances::{self, refusal, restore, spelled_out, write_json};
use super::trial::Trial;
use crate::protocol::dialogue::{Instance, Listing, Origin, Reading};

/// A problem with its engines. Instances pass through it as JSON, or as their sources.
pub(crate) struct Entry {
    pub(super) ladder: Box<dyn AnyLadder>,
    origin: Origin,
    /// Of each engine, in the ladder's order.
    origins: Vec<Origin>,
}

impl Entry {
    /// A problem whose engines are all built in if it is, and otherwise all the user's own.
    pub(super) fn new(ladder: Box<dyn AnyLadder>, origin: Origin) -> Self {
        let of_engines = match origin {
            Origin::BuiltIn => Origin::BuiltIn,
            _ => Origin::Own,
        };
        Self {
            origins: vec![of_engines; ladder.descriptions().len()],
            ladder,
            origin,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        self.ladder.facts().name
    }

    pub(super) fn is_all_built_in(&self) -> bool {
        self.origins.iter().all(|&it| it == Origin::BuiltIn)
    }

    /// The place of the built-in engine of this `name`, which from now on counts as replaced.
    pub(super) fn give_up(&mut self, name: &str) -> Option<usize> {
        let place = (self.ladder.descriptions().iter()).position(|engine| engine.name == name)?;
        let origin = Some(&mut self.origins[place]).filter(|it| **it == Origin::BuiltIn)?;
        *origin = Origin::Replacement;
        Some(place)
    }

    /// Notes that any engines which the ladder has gained are the user's own.
    pub(super) fn note_new_engines(&mut self) {
        (self.origins).resize(self.ladder.descriptions().len(), Origin::Own);
    }

    pub(super) fn listing(&self) -> Listing {
        let (facts, engines) = (self.ladder.facts(), self.ladder.descriptions().into_iter());
        Listing {
            name: facts.name.to_owned(),
            about: facts.about.to_owned(),
            node: facts.node.to_owned(),
            size_title: facts.size.to_owned(),
            goal: facts.goal,
            tolerance: facts.tolerance,
            origin: self.origin,
            engines: engines.zip(self.origins.iter().copied()).collect(),
        }
    }

    /// Whether `NAME[:key=value,...]` picks an engine.
    pub(crate) fn check_choice(&self, choice: &str) -> Result<(), Refusal> {
        self.ladder.check_choice(choice)
    }

    /// The engine to use for `instance` when none is named.
    pub(crate) fn default_engine(&self, instance: &Json) -> Result<String, Refusal> {
        let instance = restore(&*self.ladder, instance)?;
        self.ladder.default_engine(&instance).map(str::to_owned)
    }

    pub(crate) fn read(&self, spec: &Spec, folder: &Path) -> Result<Reading, Refusal> {
        instances::read(&*self.ladder, spec, folder)
    }

    pub(crate) fn spell_out(&self, instance: &Json) -> Result<Json, Refusal> {
        let instance = restore(&*self.ladder, instance)?;
        self.ladder.to_json(&instance).map_err(refusal)
    }

    pub(crate) fn awkward_instances(&self) -> Result<Vec<Instance>, Refusal> {
        let cases = self.ladder.awkward_cases();
        (cases.iter().map(|case| spelled_out(&*self.ladder, case))).collect()
    }

    pub(crate) fn placeholders(&self, instance: &Json) -> Result<Vec<(String, String)>, Refusal> {
        let instance = restore(&*self.ladder, instance)?;
        let mut values = self.ladder.placeholders(&instance)?;
        let own = |name| values.iter().find(|it| it.0 == name).map(|it| &it.1);
        let (text, has_file) = (own("instance").cloned(), own("file").is_some());
        // Unless the problem says otherwise, both are its JSON, and a string stands for itself.
        let json = || {
            let mut bytes = Vec::new();
            write_json(&*self.ladder, &instance, &mut bytes)?;
            let json = String::from_utf8(bytes).map_err(refusal)?;
            Ok(serde_json::from_str(&json).unwrap_or(json))
        };
        let text: String = text.map_or_else(json, Ok)?;
        values.retain(|(name, _)| *name != "instance");
        values.extend((!has_file).then(|| ("file", text.clone())));
        let values = values.into_iter().chain([("instance", text)]);
        Ok(values.map(|(name, it)| (name.to_owned(), it)).collect())
    }

    pub(crate) fn trial(&self, choice: &str, instance: &Json) -> Result<Box<dyn Trial>, Refusal> {
        self.ladder.trial(choice, restore(&*self.ladder, instance)?)
    }
}

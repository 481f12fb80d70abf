//! A problem as the harness knows it: by its name, with instances as JSON.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use searchbench_kit::{Description, Refusal, Spec};
use searchbench_results::names::without_parameters;
use searchbench_results::record::{EngineInfo, InstanceInfo};
use searchbench_runner::protocol::dialogue::{
    Ending, Event, Listing, Origin, Question, Reading, Response, Saving, Search, Topic,
};
use searchbench_runner::protocol::{Fault, Status};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::dialogue::Dialogue;

/// A problem of a runner's, or one that a suite declares.
pub trait AnyProblem {
    fn listing(&self) -> &Listing;
    /// Expands an entry of a suite, whose paths start from `folder`.
    fn read(&self, spec: Spec, folder: &Path) -> Result<Reading, Refusal>;
    fn placeholders(&self, instance: &Value) -> Result<Vec<(String, String)>, Refusal>;
    /// The problem with its engines. One that a suite declares has only outside programs.
    fn in_runner(&self) -> Option<&RunnerProblem>;

    fn name(&self) -> &str {
        &self.listing().name
    }

    /// Whether a suite declares it. Its `{file}` is then a path, and not a file's content.
    fn is_declared(&self) -> bool {
        self.in_runner().is_none()
    }

    fn engines(&self) -> Vec<&Description> {
        Vec::from_iter(self.listing().engines.iter().map(|(engine, _)| engine))
    }
}

/// A problem whose code is in a runner.
pub struct RunnerProblem {
    listing: Listing,
    dialogue: Arc<Dialogue>,
}

impl RunnerProblem {
    pub(super) fn new(listing: Listing, dialogue: Arc<Dialogue>) -> Self {
        Self { listing, dialogue }
    }

    fn question(&self, topic: Topic) -> Question {
        Question::About(self.name().to_owned(), topic)
    }

    fn ask<T: DeserializeOwned>(&self, topic: Topic) -> Result<T, Refusal> {
        self.dialogue.ask(&self.question(topic))
    }

    /// The engine that `NAME[:key=value,...]` picks.
    pub fn select(&self, choice: &str) -> Result<&(Description, Origin), Refusal> {
        let name = without_parameters(choice);
        let found = (self.listing.engines.iter()).find(|(engine, _)| engine.name == name);
        if found.is_none() || choice.contains(':') {
            self.ask::<()>(Topic::Engine(choice.to_owned()))?;
        }
        found.ok_or_else(|| Refusal::new(format!("the runner did not list `{name}`")))
    }

    /// As [`select`](Self::select), in the form that results keep.
    pub fn engine(&self, choice: &str) -> Result<EngineInfo, Refusal> {
        let (description, _) = self.select(choice)?;
        let idea = match choice.split_once(':') {
            Some((_, parameters)) => format!("{}, with {parameters}", description.idea),
            None => description.idea.to_owned(),
        };
        Ok(EngineInfo {
            name: choice.trim().to_owned(),
            idea,
            builds_on: description.builds_on.map(str::to_owned),
            parallel: description.parallel,
            deterministic: description.deterministic,
            exact: description.exact,
            node: description.node.unwrap_or(&self.listing.node).to_owned(),
            command: None,
            rounds: None,
            ranks: None,
            implementation: (description.variant_of.unwrap_or(description.name)).to_owned(),
        })
    }

    /// The instance's JSON, for a binary that is not to read it from its source.
    pub(crate) fn spell_out(&self, instance: &InstanceInfo) -> Result<Value, Refusal> {
        match instance.is_read_again() {
            true => self.ask(Topic::SpellOut(instance.payload().clone())),
            false => Ok(instance.payload().clone()),
        }
    }

    /// The fastest exact engine for `instance`.
    pub fn default_engine(&self, instance: &Value) -> Result<String, Refusal> {
        self.ask(Topic::DefaultEngine(instance.clone()))
    }

    pub fn awkward_instances(&self) -> Result<Vec<InstanceInfo>, Refusal> {
        self.ask(Topic::AwkwardInstances)
    }

    /// Whether an engine would take an instance. A crash is left for its search to report.
    pub fn accepts(&self, choice: &str, instance: &Value) -> Result<(), Refusal> {
        let (engine, instance) = (choice.to_owned(), instance.clone());
        let question = self.question(Topic::Prepare(Search { engine, instance }));
        match self
            .dialogue
            .follow::<()>(&question, &mut |_| Response::Stop)
        {
            Err(fault) if fault.status == Status::Skipped => Err(Refusal::new(fault.cause)),
            _ => Ok(()),
        }
    }

    /// Runs a search on the workers that were started. If it saves tasks, `respond` names them.
    pub fn solve(
        &self,
        search: Search,
        saving: Saving,
        limit: Option<Duration>,
        respond: &mut dyn FnMut(Event) -> Response,
    ) -> Result<Ending, Fault> {
        (self.dialogue).follow(
            &self.question(Topic::Solve {
                search,
                saving,
                limit,
            }),
            respond,
        )
    }
}

impl AnyProblem for RunnerProblem {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn read(&self, spec: Spec, folder: &Path) -> Result<Reading, Refusal> {
        let Reading { instances, remarks } = self.ask(Topic::Read(spec, folder.into()))?;
        let instances = instances.into_iter().map(InstanceInfo::received).collect();
        Ok(Reading { instances, remarks })
    }

    fn placeholders(&self, instance: &Value) -> Result<Vec<(String, String)>, Refusal> {
        self.ask(Topic::Placeholders(instance.clone()))
    }

    fn in_runner(&self) -> Option<&RunnerProblem> {
        Some(self)
    }
}

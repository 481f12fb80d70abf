//! A problem's engines, chosen by name. Dispatch is dynamic once a run, never per node.

use std::sync::Arc;

use crate::descriptions::{Admission, Choice, Descriptions};
use crate::{Audit, Context, Description, Engine, Goal, Job, Problem, Refusal};

/// The engines of one problem, from the plainest up.
pub struct Ladder<P: Problem> {
    rungs: Vec<Arc<dyn Rung<P>>>,
    /// In the same order.
    descriptions: Descriptions,
}

impl<P: Problem> Ladder<P> {
    /// A ladder without rungs.
    pub fn new() -> Self {
        Self {
            rungs: Vec::new(),
            descriptions: Descriptions::of(P::NAME),
        }
    }

    /// Adds an engine on top.
    ///
    /// # Panics
    /// If the name is taken: results would be filed under another engine.
    pub fn with(mut self, engine: impl Engine<P>) -> Self {
        self.add(engine.describe(), Arc::new(engine));
        self
    }

    fn add(&mut self, description: Description, rung: Arc<dyn Rung<P>>) {
        match self.descriptions.add(description) {
            Admission::OnTop => {}
            Admission::Displacing(place) => drop(self.rungs.remove(place)),
            Admission::Declined => return,
        }
        self.rungs.push(rung);
    }

    /// Adds several engines on top, such as those of a [`tree`](crate::tree).
    ///
    /// # Panics
    /// As for [`with`](Self::with).
    pub fn with_all<E: Engine<P>>(self, engines: impl IntoIterator<Item = E>) -> Self {
        engines.into_iter().fold(self, Self::with)
    }

    /// Puts `engine` in the place of the one at `index`, counted from the plainest.
    ///
    /// # Panics
    /// If the ladder is not that long.
    pub fn replace(&mut self, index: usize, engine: impl Engine<P>) {
        self.descriptions.replace(index, engine.describe());
        self.rungs[index] = Arc::new(engine);
    }

    /// Describes each engine, from the plainest up.
    pub fn engines(&self) -> impl Iterator<Item = Description> + '_ {
        self.descriptions.all().into_iter()
    }

    /// The problem's goal, as the problem or one of its trees states it.
    pub fn goal(&self) -> Option<Goal> {
        P::GOAL.or_else(|| self.descriptions.goal())
    }

    /// Picks an engine by `NAME[:key=value,...]`.
    ///
    /// # Errors
    /// The name or a key is unknown.
    pub fn select(&self, choice: &str) -> Result<Selected<P>, Refusal> {
        let choice = self.descriptions.choose(choice)?;
        let rung = Arc::clone(&self.rungs[choice.place]);
        Ok(Selected { rung, choice })
    }

    /// Picks `choice`, or without one the fastest exact engine for `instance`.
    ///
    /// # Errors
    /// As for [`select`](Self::select), or no engine is named and none is exact.
    pub fn select_for(
        &self,
        choice: Option<&str>,
        instance: &P::Instance,
    ) -> Result<Selected<P>, Refusal> {
        self.select(match choice {
            Some(choice) => choice,
            None => (self.descriptions).default_engine(P::default_engine(instance))?,
        })
    }
}

impl<P: Problem> Default for Ladder<P> {
    fn default() -> Self {
        Self::new()
    }
}

/// An engine with its parameters set.
pub struct Selected<P: Problem> {
    rung: Arc<dyn Rung<P>>,
    choice: Choice,
}

impl<P: Problem> Selected<P> {
    /// The name and parameters as they were written.
    pub fn choice(&self) -> &str {
        &self.choice.text
    }

    /// The engine's description.
    pub fn description(&self) -> &Description {
        &self.choice.description
    }

    /// Runs the phase that is not timed.
    ///
    /// # Errors
    /// The engine's refusal, under its name.
    pub fn prepare(&self, instance: &P::Instance, context: &Context) -> Result<Job<P>, Refusal> {
        let job = Arc::clone(&self.rung).job(&self.choice, instance, context);
        job.map_err(|refusal| self.choice.sign(refusal))
    }

    /// Runs the engine's [`audit`](Engine::audit).
    ///
    /// # Errors
    /// Says what does not hold, and where.
    pub fn audit(&self, instance: &P::Instance) -> Result<Audit, String> {
        self.rung.audit_of(instance)
    }
}

/// An [`Engine`] without its `Prepared` type.
trait Rung<P: Problem>: Send + Sync {
    fn audit_of(&self, instance: &P::Instance) -> Result<Audit, String>;

    fn job(
        self: Arc<Self>,
        choice: &Choice,
        instance: &P::Instance,
        context: &Context,
    ) -> Result<Job<P>, Refusal>;
}

impl<P: Problem, E: Engine<P>> Rung<P> for E {
    fn audit_of(&self, instance: &P::Instance) -> Result<Audit, String> {
        self.audit(instance)
    }

    fn job(
        self: Arc<Self>,
        choice: &Choice,
        instance: &P::Instance,
        context: &Context,
    ) -> Result<Job<P>, Refusal> {
        let mut prepared = self.prepare(instance, &choice.parameters, context)?;
        let solve = move |context: &Context| self.solve(&mut prepared, context);
        Ok(Job::new(&choice.description, Box::new(solve)))
    }
}

//! A problem's engines, chosen by name. Dispatch is dynamic once a run, never per node.

use std::sync::Arc;

use crate::{
    Audit, Context, Description, Engine, Goal, Job, Parameters, Problem, Refusal, unknown_word,
};

/// The engines of one problem, from the plainest up.
pub struct Ladder<P: Problem> {
    rungs: Vec<Arc<dyn Rung<P>>>,
}

impl<P: Problem> Ladder<P> {
    /// A ladder without rungs.
    pub fn new() -> Self {
        Self { rungs: Vec::new() }
    }

    /// Adds an engine on top.
    ///
    /// # Panics
    /// If the name is taken: results would be filed under another engine.
    pub fn with(mut self, engine: impl Engine<P>) -> Self {
        let Description { name, is_extra, .. } = engine.describe();
        let namesake = (self.engines().enumerate()).find(|(_, rung)| rung.name == name);
        match namesake {
            None => self.rungs.push(Arc::new(engine)),
            Some(_) if is_extra => {}
            Some((place, rung)) if rung.is_extra => {
                self.rungs.remove(place);
                self.rungs.push(Arc::new(engine));
            }
            Some(_) => panic!("{} already has an engine named `{name}`", P::NAME),
        }
        self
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
        self.rungs[index] = Arc::new(engine);
    }

    /// Describes each engine, from the plainest up.
    pub fn engines(&self) -> impl Iterator<Item = Description> + '_ {
        let mut engines: Vec<Description> = Vec::new();
        for mut engine in self.rungs.iter().map(|rung| rung.description()) {
            let shares_search = |earlier: &&Description| {
                engine.variant_of == Some(earlier.name)
                    || (engine.tree.is_some() && engine.tree == earlier.tree)
            };
            if let Some(earlier) = engines.iter().find(shares_search) {
                engine.variant_of = earlier.variant_of.or(Some(earlier.name));
            }
            engines.push(engine);
        }
        engines.into_iter()
    }

    /// The problem's goal, as the problem or one of its trees states it.
    pub fn goal(&self) -> Option<Goal> {
        P::GOAL.or_else(|| self.engines().find_map(|engine| engine.goal))
    }

    /// Picks an engine by `NAME[:key=value,...]`.
    ///
    /// # Errors
    /// The name or a key is unknown.
    pub fn select(&self, choice: &str) -> Result<Selected<P>, Refusal> {
        let (name, settings) = choice.split_once(':').unwrap_or((choice, ""));
        let name = name.trim();
        let mut rungs = self.rungs.iter().zip(self.engines());
        let Some((rung, description)) = rungs.find(|(_, engine)| engine.name == name) else {
            let names: Vec<&str> = self.engines().map(|engine| engine.name).collect();
            let kind = format!("{} engine", P::NAME);
            return Err(Refusal::new(unknown_word(&kind, name, &names)));
        };
        let parameters = Parameters::parse(settings, &description.parameters)
            .map_err(|refusal| Refusal::new(format!("{name}: {refusal}")))?;
        Ok(Selected {
            rung: Arc::clone(rung),
            choice: choice.trim().to_owned(),
            description,
            parameters,
        })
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
        let suits = |engine: &Description| engine.exact && !engine.is_extra;
        let exact = || self.engines().filter(suits).map(|it| it.name);
        // A ladder of the user's own may lack the problem's default.
        let default = || P::default_engine(instance).filter(|name| exact().any(|it| it == *name));
        let name = choice.or_else(|| default().or_else(|| exact().last()));
        self.select(name.ok_or_else(|| {
            let problem = P::NAME;
            Refusal::new(format!(
                "{problem} has no exact engine; name one with --engine"
            ))
        })?)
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
    choice: String,
    description: Description,
    parameters: Parameters,
}

impl<P: Problem> Selected<P> {
    /// The name and parameters as they were written.
    pub fn choice(&self) -> &str {
        &self.choice
    }

    /// The engine's description.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Runs the phase that is not timed.
    ///
    /// # Errors
    /// The engine's refusal, under its name.
    pub fn prepare(&self, instance: &P::Instance, context: &Context) -> Result<Job<P>, Refusal> {
        Arc::clone(&self.rung)
            .job(&self.description, instance, &self.parameters, context)
            .map_err(|refusal| Refusal::new(format!("{}: {refusal}", self.description.name)))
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
    fn description(&self) -> Description;

    fn audit_of(&self, instance: &P::Instance) -> Result<Audit, String>;

    fn job(
        self: Arc<Self>,
        description: &Description,
        instance: &P::Instance,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<Job<P>, Refusal>;
}

impl<P: Problem, E: Engine<P>> Rung<P> for E {
    fn description(&self) -> Description {
        self.describe()
    }

    fn audit_of(&self, instance: &P::Instance) -> Result<Audit, String> {
        self.audit(instance)
    }

    fn job(
        self: Arc<Self>,
        description: &Description,
        instance: &P::Instance,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<Job<P>, Refusal> {
        let mut prepared = self.prepare(instance, parameters, context)?;
        Ok(Job::new(description, move |context| {
            self.solve(&mut prepared, context)
        }))
    }
}

//! The engines of a tree: which tree suits an instance, and the set-up of a run.

use std::any::Any;
use std::sync::Arc;

use super::catalogue::{Catalogue, Entry, Kind};
use super::method::Method;
use super::planted::{HeadStart, Planted};
use super::{Scheduler, Strategy, Tree};
use crate::{
    Audit, Cancelled, Context, Description, Engine, Outcome, Parameters, Problem, Refusal,
};

/// Says whether an instance is for a tree.
type Suits<P> = dyn Fn(&<P as Problem>::Instance) -> bool + Send + Sync;

type Requirement<P> = fn(&<P as Problem>::Instance) -> Result<(), Refusal>;

/// Trees, each with the instances that it is for. The last that suits an instance searches it.
type Trees<P> = Vec<(Arc<Suits<P>>, Arc<dyn Planted<P>>)>;

/// `serial`, `root-split`, `fork-join` and `stealing` for one tree, and if it optimises also
/// `best-first` and `discrepancy`. Iterate for all of them, as
/// [`Ladder::with_all`](crate::Ladder::with_all) does, or take [`one`](Self::one).
pub struct TreeEngines<P: Problem> {
    trees: Trees<P>,
    requirement: Requirement<P>,
    catalogue: Catalogue,
}

impl<P: Problem> TreeEngines<P> {
    pub(super) fn new<T: Tree>(planted: Arc<dyn Planted<P>>, kind: Kind) -> Self {
        Self {
            trees: vec![(Arc::new(|_| true), planted)],
            requirement: |_| Ok(()),
            catalogue: Catalogue {
                split_depth: T::SPLIT_DEPTH,
                kind,
                // A closure here has another type for each `T`, and `T` need not be `'static`.
                tree: (|| ()).type_id(),
            },
        }
    }

    /// The same engines, except that they search the tree of `others` for an instance that `suits`
    /// it. So a problem can pick among trees of several types, such as one for each width of a set.
    /// Make both with the same function of this module.
    pub fn unless(
        mut self,
        suits: impl Fn(&P::Instance) -> bool + Clone + Send + Sync + 'static,
        others: Self,
    ) -> Self {
        for (also_suits, planted) in others.trees {
            let suits = suits.clone();
            let both = move |instance: &P::Instance| suits(instance) && also_suits(instance);
            self.trees.push((Arc::new(both), planted));
        }
        self
    }

    /// Has the engines refuse the instances that fail `requirement`, before their tree is planted.
    pub fn requires(mut self, requirement: Requirement<P>) -> Self {
        self.requirement = requirement;
        self
    }

    /// The engine for one strategy, under that strategy's name.
    pub fn one(&self, strategy: Strategy) -> TreeEngine<P> {
        self.engine(self.catalogue.one(strategy))
    }

    /// The engine that shares the tree's work as a `scheduler` of your own says.
    pub fn scheduled(&self, scheduler: impl Scheduler) -> TreeEngine<P> {
        self.engine(self.catalogue.scheduled(Arc::new(scheduler)))
    }

    fn engine(&self, (description, method): Entry) -> TreeEngine<P> {
        TreeEngine {
            description,
            method,
            trees: self.trees.clone(),
            requirement: self.requirement,
        }
    }
}

impl<P: Problem> IntoIterator for TreeEngines<P> {
    type Item = TreeEngine<P>;
    type IntoIter = std::vec::IntoIter<TreeEngine<P>>;

    fn into_iter(self) -> Self::IntoIter {
        let entries = self.catalogue.all().into_iter();
        Vec::from_iter(entries.map(|entry| self.engine(entry))).into_iter()
    }
}

/// One strategy on one tree. The choice between them is made once a run, never for a node.
pub struct TreeEngine<P: Problem> {
    description: Description,
    method: Method,
    trees: Trees<P>,
    requirement: Requirement<P>,
}

/// What a [`TreeEngine`] has prepared.
pub struct Prepared<P: Problem> {
    planted: Arc<dyn Planted<P>>,
    method: Method,
    instance: P::Instance,
    start: HeadStart<P>,
}

impl<P: Problem> TreeEngine<P> {
    /// Gives the engine another name and idea, as a second tree of the same problem needs.
    pub fn named(mut self, name: &'static str, idea: &'static str) -> Self {
        (self.description.name, self.description.idea) = (name, idea);
        self
    }

    /// Names the rung below.
    pub fn builds_on(mut self, rung: &'static str) -> Self {
        self.description.builds_on = Some(rung);
        self
    }

    /// Says what the engine counts in place of the problem's nodes.
    pub fn counts(mut self, node: &'static str) -> Self {
        self.description.node = Some(node);
        self
    }

    fn planted(&self, instance: &P::Instance) -> &Arc<dyn Planted<P>> {
        let suited = self.trees.iter().rfind(|(suits, _)| suits(instance));
        &suited.expect("the first tree suits every instance").1
    }
}

impl<P: Problem> Engine<P> for TreeEngine<P> {
    type Prepared = Prepared<P>;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn prepare(
        &self,
        instance: &P::Instance,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<Prepared<P>, Refusal> {
        (self.requirement)(instance)?;
        let (planted, method) = (self.planted(instance), self.method.set(parameters)?);
        let start = planted.head_start(instance, parameters, context)?;
        Ok(Prepared {
            planted: Arc::clone(planted),
            method,
            instance: instance.clone(),
            start,
        })
    }

    fn solve(
        &self,
        prepared: &mut Prepared<P>,
        context: &Context,
    ) -> Result<Outcome<P::Witness>, Cancelled> {
        let start = prepared.start.take();
        (prepared.planted).solve(&prepared.instance, &prepared.method, start, context)
    }

    fn audit(&self, instance: &P::Instance) -> Result<Audit, String> {
        match (self.requirement)(instance) {
            Ok(()) => self.planted(instance).audit(instance),
            Err(_) => Ok(Audit::None),
        }
    }
}

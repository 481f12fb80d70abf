//! The engines of one tree: their names, their parameters and their set-up.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::ordered::Order;
use super::planted::{Planted, StartOf};
use super::strategy::Method;
use super::{Scheduler, Strategy, Tree};
use crate::{
    Audit, Cancelled, Context, Description, Engine, Goal, Outcome, Parameter, Parameters, Problem,
    Refusal,
};

const DEPTH: Parameter = Parameter::new(
    "depth",
    "auto",
    "how many levels are searched before the rest becomes tasks: 1 to 64, or the tree's own choice",
);
const MOST_LEVELS: usize = 64;

const BOUND: Parameter = Parameter::new(
    "bound",
    "none",
    "a value to start from, such as the known optimum; its witness is found in the set-up",
);

const MEMORY: Parameter = Parameter::new(
    "memory",
    "64",
    "the most megabytes for open nodes; those that do not fit are searched depth first",
);
const MOST_MEGABYTES: f64 = 1e6;

/// Says whether an instance is for a tree.
type Suits<P> = dyn Fn(&<P as Problem>::Instance) -> bool + Send + Sync;

type Requirement<P> = fn(&<P as Problem>::Instance) -> Result<(), Refusal>;

/// Trees, each with the instances that it is for. The last that suits an instance searches it.
type Trees<P> = Vec<(Arc<Suits<P>>, Arc<Planted<P>>)>;

/// `serial`, `root-split`, `fork-join` and `stealing` for one tree, and if it optimises also
/// `best-first` and `discrepancy`. Iterate for all of them, as
/// [`Ladder::with_all`](crate::Ladder::with_all) does, or take [`one`](Self::one).
pub struct TreeEngines<P: Problem> {
    trees: Trees<P>,
    requirement: Requirement<P>,
    split_depth: usize,
    /// Only a count visits the same nodes however its work is shared.
    is_count: bool,
    optimises: bool,
    tree: TypeId,
    goal: Option<Goal>,
}

impl<P: Problem> TreeEngines<P> {
    pub(super) fn new<T: Tree>(planted: Planted<P>, is_count: bool, goal: Option<Goal>) -> Self {
        Self {
            optimises: planted.reach.is_some(),
            trees: vec![(Arc::new(|_| true), Arc::new(planted))],
            requirement: |_| Ok(()),
            split_depth: T::SPLIT_DEPTH,
            is_count,
            // A closure here has another type for each `T`, and `T` need not be `'static`.
            tree: (|| ()).type_id(),
            goal,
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
        let parallel = |name, idea| {
            self.parallel(Description::new(name, idea))
                .builds_on("serial")
        };
        let description = match strategy {
            Strategy::Serial => Description::new("serial", "depth first"),
            Strategy::RootSplit(_) => {
                parallel("root-split", "numbered tasks from the first levels").parameter(DEPTH)
            }
            Strategy::ForkJoin => parallel("fork-join", "rayon's own recursion"),
            Strategy::Stealing => parallel(
                "stealing",
                "an idle worker takes unexplored siblings from a busy one",
            )
            .distributed(),
        };
        self.engine(description, Method::Strategy(strategy))
    }

    /// The engine that shares the tree's work as a `scheduler` of your own says.
    pub fn scheduled(&self, scheduler: impl Scheduler) -> TreeEngine<P> {
        let description = self.parallel(scheduler.describe());
        let method = Method::Scheduled(Arc::new(scheduler), Parameters::default());
        self.engine(description, method)
    }

    fn ordered(&self, order: Order) -> TreeEngine<P> {
        let description = match order {
            Order::BestFirst => {
                Description::new("best-first", "the open node with the best bound comes next")
            }
            Order::Discrepancy => Description::new(
                "discrepancy",
                "the open node that departs least from the first children comes next",
            ),
        };
        let mut description = self
            .parallel(description)
            .builds_on("serial")
            .parameter(MEMORY);
        description.is_extra = true;
        self.engine(description, Method::Ordered(order, 0))
    }

    fn parallel(&self, description: Description) -> Description {
        match self.is_count {
            true => description.parallel(),
            false => description.parallel().nondeterministic(),
        }
    }

    fn engine(&self, mut description: Description, method: Method) -> TreeEngine<P> {
        (description.parameters).extend(self.optimises.then_some(BOUND));
        description.divisible = self.is_count;
        (description.tree, description.goal) = (Some(self.tree), self.goal);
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
        use Strategy::{ForkJoin, RootSplit, Serial, Stealing};
        let strategies = [Serial, RootSplit(self.split_depth), ForkJoin, Stealing];
        let mut engines = Vec::from(strategies.map(|strategy| self.one(strategy)));
        if self.optimises {
            engines.extend([Order::BestFirst, Order::Discrepancy].map(|order| self.ordered(order)));
        }
        engines.into_iter()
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
    planted: Arc<Planted<P>>,
    method: Method,
    instance: P::Instance,
    start: Option<StartOf<P>>,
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

    fn planted(&self, instance: &P::Instance) -> &Arc<Planted<P>> {
        let suited = self.trees.iter().rfind(|(suits, _)| suits(instance));
        &suited.expect("the first tree suits every instance").1
    }

    fn method(&self, parameters: &Parameters) -> Result<Method, Refusal> {
        Ok(match &self.method {
            Method::Strategy(Strategy::RootSplit(_))
                if parameters.text(DEPTH.name)? != DEPTH.default =>
            {
                let depth = parameters.number(DEPTH.name, 1..=MOST_LEVELS)?;
                Method::Strategy(Strategy::RootSplit(depth))
            }
            Method::Strategy(strategy) => Method::Strategy(*strategy),
            Method::Ordered(order, _) => {
                let megabytes = parameters.number(MEMORY.name, 0.0..=MOST_MEGABYTES)?;
                Method::Ordered(*order, (megabytes * 1e6) as usize)
            }
            Method::Scheduled(own, _) => Method::Scheduled(Arc::clone(own), parameters.clone()),
        })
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
        let (planted, method) = (self.planted(instance), self.method(parameters)?);
        let start = match (&planted.reach, parameters.text(BOUND.name)) {
            // A parameter must never change the answer, so a bound needs a solution that reaches it.
            (Some(reach), Ok(text)) if text != BOUND.default => {
                let bad = |_| Refusal::new(format!("`bound={text}` is not a number"));
                Some(reach(
                    instance,
                    text.parse().map_err(bad)?,
                    &context.unrecorded(),
                )?)
            }
            _ => None,
        };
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
        (prepared.planted.solve)(&prepared.instance, &prepared.method, start, context)
    }

    fn audit(&self, instance: &P::Instance) -> Result<Audit, String> {
        match (self.requirement)(instance) {
            Ok(()) => (self.planted(instance).audit)(instance),
            Err(_) => Ok(Audit::None),
        }
    }
}

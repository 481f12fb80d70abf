//! The names, ideas and parameters of a tree's engines.

use std::any::TypeId;
use std::sync::Arc;

use super::head_start::BOUND;
use super::method::{DEPTH, MEMORY, Method};
use super::ordered::Order;
use super::{Scheduler, Strategy};
use crate::{Description, Goal, Parameters};

/// What decides which engines a tree has, and how they describe themselves.
pub(super) struct Catalogue {
    pub split_depth: usize,
    pub kind: Kind,
    pub tree: TypeId,
}

/// What a tree is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Only a count visits the same nodes however its work is shared.
    Count,
    Find,
    Deepen,
    Optimise(Goal),
}

/// An engine, apart from its tree.
pub(super) type Entry = (Description, Method);

impl Catalogue {
    pub(super) fn all(&self) -> Vec<Entry> {
        use Strategy::{ForkJoin, RootSplit, Serial, Stealing};
        let strategies = [Serial, RootSplit(self.split_depth), ForkJoin, Stealing];
        let mut engines = Vec::from(strategies.map(|strategy| self.one(strategy)));
        if let Kind::Optimise(_) = self.kind {
            engines.extend([Order::BestFirst, Order::Discrepancy].map(|order| self.ordered(order)));
        }
        engines
    }

    pub(super) fn one(&self, strategy: Strategy) -> Entry {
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
        self.entry(description, Method::Strategy(strategy))
    }

    pub(super) fn scheduled(&self, scheduler: Arc<dyn Scheduler>) -> Entry {
        let description = self.parallel(scheduler.describe());
        let method = Method::Scheduled(scheduler, Parameters::default());
        self.entry(description, method)
    }

    fn ordered(&self, order: Order) -> Entry {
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
        self.entry(description, Method::Ordered(order, 0))
    }

    fn parallel(&self, description: Description) -> Description {
        match self.kind {
            Kind::Count => description.parallel(),
            _ => description.parallel().nondeterministic(),
        }
    }

    fn entry(&self, mut description: Description, method: Method) -> Entry {
        match self.kind {
            Kind::Count => description.divisible = true,
            Kind::Find => {}
            Kind::Deepen => description.goal = Some(Goal::Minimise),
            Kind::Optimise(goal) => description = description.optimises(goal).parameter(BOUND),
        }
        description.tree = Some(self.tree);
        (description, method)
    }
}

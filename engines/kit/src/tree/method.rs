//! How an engine searches its tree, and the parameters that say so.

use std::sync::Arc;

use super::effort::Effort;
use super::ordered::{self, Order};
use super::search::{Node, Search};
use super::stack::Pending;
use super::way::{Way, ended};
use super::{Scheduler, Strategy, scheduler};
use crate::{Cancelled, Context, Parameter, Parameters, Refusal};

pub(super) const DEPTH: Parameter = Parameter::new(
    "depth",
    "auto",
    "how many levels are searched before the rest becomes tasks: 1 to 64, or the tree's own choice",
);
const MOST_LEVELS: usize = 64;

pub(super) const MEMORY: Parameter = Parameter::new(
    "memory",
    "64",
    "the most megabytes for open nodes; those that do not fit are searched depth first",
);
const MOST_MEGABYTES: f64 = 1e6;

#[derive(Clone)]
pub(super) enum Method {
    Strategy(Strategy),
    /// With so many bytes for the open nodes. Only a tree that optimises has such an engine.
    Ordered(Order, usize),
    Scheduled(Arc<dyn Scheduler>, Parameters),
}

impl Method {
    /// The same method, with the `parameters` of one run.
    pub(super) fn set(&self, parameters: &Parameters) -> Result<Self, Refusal> {
        Ok(match self {
            Self::Strategy(Strategy::RootSplit(_))
                if parameters.text(DEPTH.name)? != DEPTH.default =>
            {
                let depth = parameters.number(DEPTH.name, 1..=MOST_LEVELS)?;
                Self::Strategy(Strategy::RootSplit(depth))
            }
            Self::Strategy(strategy) => Self::Strategy(*strategy),
            Self::Ordered(order, _) => {
                let megabytes = parameters.number(MEMORY.name, 0.0..=MOST_MEGABYTES)?;
                Self::Ordered(*order, (megabytes * 1e6) as usize)
            }
            Self::Scheduled(own, _) => Self::Scheduled(Arc::clone(own), parameters.clone()),
        })
    }
}

impl Way for &Method {
    fn run<S: Search>(
        self,
        search: &S,
        context: &Context,
        top: Pending<Node<S>>,
    ) -> Result<Effort, Cancelled> {
        match self {
            Method::Strategy(strategy) => strategy.run(search, context, top),
            Method::Scheduled(own, parameters) => {
                let effort = scheduler::run(search, context, top, true, &|search, root| {
                    own.run(search, root, parameters, context)
                });
                ended(effort, context)
            }
            Method::Ordered(..) => unreachable!("only a tree that optimises is searched in order"),
        }
    }

    fn optimise<S: Search<Bound = i64>>(
        self,
        search: &S,
        context: &Context,
    ) -> Result<Effort, Cancelled> {
        match *self {
            Method::Ordered(order, bytes) => {
                ended(ordered::run(search, context, order, bytes), context)
            }
            _ => self.run(search, context, Pending::root(search.tree())),
        }
    }

    fn split_depth(self) -> Option<usize> {
        match self {
            Method::Strategy(strategy) => strategy.split_depth(),
            _ => None,
        }
    }
}

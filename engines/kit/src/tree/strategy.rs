//! The four ways to search a tree of any goal.

use super::effort::Effort;
use super::goals::{self, Start};
use super::optimise::{Maximum, Optimum};
use super::search::{Node, Search};
use super::stack::Pending;
use super::way::{Way, ended, serial};
use super::{Count, Deepen, Find, Maximise, Optimise, Tree};
use super::{distributed, fork_join, root_split, scheduler, stealing};
use crate::{Cancelled, Context, Outcome, Progress};

/// A way to search a tree. On one thread, all visit the same nodes in the same order.
///
/// Each method returns [`Cancelled`] if the context is, and [abandons](Context::abandon) the search
/// of a tree that is deeper than its [`MAX_DEPTH`](Tree::MAX_DEPTH).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Depth first, on the calling thread.
    Serial,
    /// Each subtree at this depth is a task for one worker.
    RootSplit(usize),
    /// rayon's own recursion. It cannot be simulated, and it shares nothing that lies deeper than
    /// its recursion reaches: some thousands of levels, and fewer on more than 64 threads.
    ForkJoin,
    /// An idle worker takes unexplored siblings from a busy one. It runs in a
    /// [`cluster`](crate::cluster) too.
    Stealing,
}

impl Strategy {
    /// Adds up the tree's counts. Under a [`Ledger`](crate::Ledger) every strategy divides the tree
    /// into the numbered tasks of `root-split`.
    pub fn count<T: Count>(self, tree: &T, context: &Context) -> Result<Outcome<()>, Cancelled> {
        goals::count(self, tree, context)
    }

    /// Searches until a solution is found. The answer is 1 if one is, and otherwise 0.
    pub fn find<T: Find>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<Option<T::Witness>>, Cancelled> {
        goals::find(self, tree, context)
    }

    /// Finds a cheapest solution, by iterative deepening. The search is abandoned if there is none.
    pub fn deepen<T: Deepen>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        goals::deepen(self, tree, context)
    }

    /// Finds the best value. The search is abandoned if no node has one.
    pub fn optimise<T: Optimise>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        goals::optimise::<Optimum<T>>(self, tree, None, context, Progress::report_best)
    }

    /// Finds the greatest value. The search is abandoned if no node has one. A stopped search keeps
    /// its best solution only under [`optimise`](Self::optimise), or in the engines of a tree.
    pub fn maximise<T: Maximise>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        goals::optimise::<Maximum<T>>(self, tree, None, context, |_, _, _| {})
    }

    /// Finds the greatest value, starting from a known one with its witness.
    pub fn maximise_from<T: Maximise>(
        self,
        tree: &T,
        known: (i64, T::Witness),
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        let start = Start {
            to_beat: known.0,
            solution: known,
        };
        goals::optimise::<Maximum<T>>(self, tree, Some(start), context, |_, _, _| {})
    }
}

impl Way for Strategy {
    fn run<S: Search>(
        self,
        search: &S,
        context: &Context,
        top: Pending<Node<S>>,
    ) -> Result<Effort, Cancelled> {
        let effort = match self {
            Self::Serial => serial(search, context, top),
            Self::RootSplit(depth) => root_split::run(search, context, top, depth),
            Self::ForkJoin => fork_join::run(search, context, top),
            Self::Stealing if context.cluster().is_some() && context.ledger().is_none() => {
                return distributed::run(search, context);
            }
            Self::Stealing if !S::Tree::IS_IN_PLACE => return stealing::run(search, context, top),
            Self::Stealing => scheduler::run(search, context, top, true, &|search, root| {
                stealing::schedule(search, root, context);
                Ok(())
            }),
        };
        ended(effort, context)
    }

    #[inline(always)]
    fn split_depth(self) -> Option<usize> {
        match self {
            Self::RootSplit(depth) => Some(depth),
            _ => None,
        }
    }
}

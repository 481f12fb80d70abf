//! What the search for each goal needs of a strategy.

use std::sync::atomic::AtomicBool;

use super::effort::Effort;
use super::search::{Node, Search};
use super::stack::Pending;
use super::{Tree, scheduler, walk};
use crate::{Cancelled, Context};

/// A way to search a tree. It is passed by value, so that where an engine names one strategy, the
/// compiler leaves out the others.
pub(super) trait Way: Copy {
    /// Searches the subtree of `top`.
    fn run<S: Search>(
        self,
        search: &S,
        context: &Context,
        top: Pending<Node<S>>,
    ) -> Result<Effort, Cancelled>;

    /// Searches the whole of a tree that optimises, for which there are more ways.
    #[inline(always)]
    fn optimise<S: Search<Bound = i64>>(
        self,
        search: &S,
        context: &Context,
    ) -> Result<Effort, Cancelled> {
        self.run(search, context, Pending::root(search.tree()))
    }

    /// The depth of the tasks, if this is `root-split`.
    fn split_depth(self) -> Option<usize>;
}

/// Searches one subtree on the calling thread, and reports no nodes.
pub(super) fn serial<S: Search>(search: &S, context: &Context, top: Pending<Node<S>>) -> Effort {
    if !S::Tree::IS_IN_PLACE {
        let totals = walk::serial(search, context, top, &AtomicBool::new(false));
        return Effort::new(&[totals], &[]);
    }
    let effort = scheduler::run(search, context, top, false, &|search, root| {
        let mut walker = search.walker();
        walker.start(root);
        walker.advance(u64::MAX);
        Ok(())
    });
    Effort::new(&[effort.totals], &[])
}

/// The `effort`, unless the search was cancelled.
pub(super) fn ended(effort: Effort, context: &Context) -> Result<Effort, Cancelled> {
    context.progress().report_nodes(effort.totals.nodes);
    context.cancel().check().map(|()| effort)
}

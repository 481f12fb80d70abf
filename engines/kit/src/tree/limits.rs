//! The trees that are too deep or too wide to search.

use super::Tree;
use crate::{Context, Refusal};

/// The most children that a node may have, where they must be numbered.
pub(super) const MOST_CHILDREN: usize = 1 << 24;

/// Abandons a search that has passed the tree's [`MAX_DEPTH`](Tree::MAX_DEPTH), as every strategy
/// does. It is for an engine that walks the same tree by hand.
#[cold]
pub fn too_deep<T: Tree>(context: &Context) {
    deeper_than(T::MAX_DEPTH, context);
}

fn deeper_than(limit: usize, context: &Context) {
    context.abandon(Refusal::new(format!(
        "the tree is more than {limit} levels deep, which is the limit; it may never end"
    )));
}

#[cold]
pub(super) fn too_wide(context: &Context) {
    context.abandon(Refusal::new(format!(
        "a node has more than {MOST_CHILDREN} children, which is the limit of this engine"
    )));
}

//! How a cursor goes down to a child and back.

use crate::Value;

/// The moves of either kind of tree: one that copies its nodes, or one that changes its state in place.
pub trait Mover<N> {
    type Move;
    type Undo;

    /// The moves from `node`. `children` is for a tree that has no moves of its own.
    fn moves<I: Iterator<Item = N>>(
        &self,
        node: &N,
        children: impl FnOnce(N) -> I,
    ) -> impl Iterator<Item = Self::Move>;

    fn make(&self, node: &mut N, step: &mut Self::Move) -> Self::Undo;

    fn undo(&self, node: &mut N, step: &mut Self::Move, undo: Self::Undo);

    #[inline(always)]
    fn can_beat(&self, _node: &N, _step: &Self::Move, _best: Value) -> bool {
        true
    }

    /// The number of the first move whose undo does not restore `node`.
    fn faulty_undo(&self, _node: &N) -> Option<usize> {
        None
    }
}

/// A move is the child itself, which changes places with its parent.
pub(super) struct Swapping;

impl<N: Clone> Mover<N> for Swapping {
    type Move = N;
    type Undo = ();

    #[inline(always)]
    fn moves<I: Iterator<Item = N>>(
        &self,
        node: &N,
        children: impl FnOnce(N) -> I,
    ) -> impl Iterator<Item = N> {
        children(node.clone())
    }

    #[inline(always)]
    fn make(&self, node: &mut N, child: &mut N) {
        std::mem::swap(node, child);
    }

    #[inline(always)]
    fn undo(&self, node: &mut N, parent: &mut N, (): ()) {
        std::mem::swap(node, parent);
    }
}

//! Trees that keep one state, and change it by making and undoing moves.

use super::Tree;
use super::mover::Mover;
use crate::Value;
use crate::parallel::Pace;

/// A tree whose state is too large to copy for each node. It is a [`Tree`] whose `Node` is the
/// `State`, so give it a goal as you would any other.
///
/// `serial`, `stealing`, the further orders and any [`Scheduler`](super::Scheduler) keep one state
/// for each worker. `root-split` and `fork-join` copy it.
pub trait InPlace: Sync {
    /// What the moves change. `verify` compares states, to find an undo that is wrong.
    type State: Clone + PartialEq + Send + Sync;
    /// The step from a node to one of its children.
    type Move: Copy + Send;
    /// What [`undo`](Self::undo) needs besides the move, or `()`.
    type Undo;

    /// As [`Tree::MAX_DEPTH`].
    const MAX_DEPTH: usize = super::MAX_DEPTH;
    /// As [`Tree::SPLIT_DEPTH`].
    const SPLIT_DEPTH: usize = super::SPLIT_DEPTH;
    /// As [`Tree::PACE`].
    const PACE: Pace = super::PACE;

    /// The state at the root.
    fn start(&self) -> Self::State;

    /// The moves from `state`, the most promising first. They must be the same, in the same order,
    /// in every run.
    fn moves(&self, state: &Self::State) -> impl Iterator<Item = Self::Move>;

    /// Goes down to a child.
    fn make(&self, state: &mut Self::State, step: Self::Move) -> Self::Undo;

    /// Restores the state exactly as it was before [`make`](Self::make).
    fn undo(&self, state: &mut Self::State, step: Self::Move, undo: Self::Undo);

    /// For a tree that optimises, `false` if it is plain that the move leads to nothing better than
    /// `best`. That saves making it only to find its bound.
    #[inline(always)]
    fn can_beat(&self, _state: &Self::State, _step: Self::Move, _best: Value) -> bool {
        true
    }
}

impl<T: InPlace> Tree for T {
    type Node = T::State;

    const MAX_DEPTH: usize = <T as InPlace>::MAX_DEPTH;
    const SPLIT_DEPTH: usize = <T as InPlace>::SPLIT_DEPTH;
    const PACE: Pace = <T as InPlace>::PACE;
    const IS_IN_PLACE: bool = true;

    fn root(&self) -> T::State {
        self.start()
    }

    fn children(&self, state: T::State) -> impl Iterator<Item = T::State> + Send {
        let moves = Vec::from_iter(self.moves(&state));
        moves.into_iter().map(move |step| {
            let mut child = state.clone();
            self.make(&mut child, step);
            child
        })
    }

    fn mover(&self) -> impl Mover<T::State> {
        Changing(self)
    }
}

struct Changing<'a, T>(&'a T);

impl<T: InPlace> Mover<T::State> for Changing<'_, T> {
    type Move = T::Move;
    type Undo = T::Undo;

    #[inline(always)]
    fn moves<I: Iterator<Item = T::State>>(
        &self,
        state: &T::State,
        _: impl FnOnce(T::State) -> I,
    ) -> impl Iterator<Item = T::Move> {
        self.0.moves(state)
    }

    #[inline(always)]
    fn make(&self, state: &mut T::State, step: &mut T::Move) -> T::Undo {
        self.0.make(state, *step)
    }

    #[inline(always)]
    fn undo(&self, state: &mut T::State, step: &mut T::Move, undo: T::Undo) {
        self.0.undo(state, *step, undo);
    }

    #[inline(always)]
    fn can_beat(&self, state: &T::State, step: &T::Move, best: Value) -> bool {
        self.0.can_beat(state, *step, best)
    }

    fn faulty_undo(&self, state: &T::State) -> Option<usize> {
        let mut changed = state.clone();
        self.0.moves(state).position(|step| {
            let undo = self.0.make(&mut changed, step);
            self.0.undo(&mut changed, step, undo);
            changed != *state
        })
    }
}

//! A depth-first search that knows its path, so that its open work can be written as a
//! [`Piece`](super::Piece).
//!
//! It holds one node, and moves it up and down the tree. To take up a piece, it goes up to where the
//! two paths part and replays the rest. It lists all of a node's moves at once, which costs a tree of
//! copied nodes some speed, so the strategies use [`walk`](super::walk) for those.

use super::piece::{Children, Level};
use super::poll::Alone;
use super::search::Totals;
use crate::Value;

/// Why a cursor has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    /// It has more to search.
    Open,
    /// It has finished its piece.
    Done,
    /// The whole search is over.
    Over,
}

/// A cursor on any tree. What drives one is compiled once, and calls it for many nodes at a time.
pub(super) trait Cursor {
    fn totals(&mut self) -> &mut Totals;

    /// The score to beat.
    fn best(&self) -> i64;

    /// Takes a score that someone else has reached as the one to beat.
    fn raise_best(&self, score: i64);

    /// Whether the top itself is yet to be visited.
    fn is_at_top(&self) -> bool;

    /// The whole path, from the top down.
    fn levels(&self) -> Vec<Level>;

    /// Takes up the open work of `levels`, and returns how many nodes it had to replay.
    fn start(&mut self, levels: &[Level]) -> u64;

    /// Takes one step, and then searches until its node count reaches `until`.
    fn run(&mut self, until: u64) -> Pause;

    /// Takes the next open child, and searches its subtree with a plain walk. Returns whether that got
    /// to its end, or `None` if no child is open. It is only for a tree of copied nodes.
    fn walk_next_child(&mut self, poll: &mut Alone<'_>) -> Option<bool>;

    /// Opens the children, for `best`, of the node that was taken last and has been visited. With
    /// `open`, only that many of the last children are left to search.
    fn enter_last(&mut self, best: i64, open: Option<u32>) -> Pause;

    /// Takes away every other open child, beginning with the one nearest the root, as
    /// [`Stack::split`](super::stack::Stack::split) does. The last one is never given.
    fn split(&mut self) -> Option<Vec<Level>>;

    /// The bound of the open work in `levels`, which lie on the cursor's path. A search without
    /// bounds has none.
    fn bound_of(&mut self, levels: &[Level]) -> Option<Value>;

    /// Gives up its share of the memory for stacks, which others may be waiting for.
    fn rest(&mut self);
}

impl dyn Cursor + '_ {
    pub(super) fn nodes(&mut self) -> u64 {
        self.totals().nodes
    }

    /// All the open work, if there is any.
    pub(super) fn open_work(&self) -> Option<Vec<Level>> {
        let levels = trimmed(self.levels());
        (self.is_at_top() || !levels.is_empty()).then_some(levels)
    }

    /// The bound of all the open work, if there is any.
    pub(super) fn open_bound(&mut self) -> Option<Value> {
        let levels = self.open_work()?;
        self.bound_of(&levels)
    }

    /// The path to the node that was taken last, with only that node open.
    pub(super) fn path_to_last(&self) -> Vec<Level> {
        let mut levels = self.levels();
        let last = levels.last().map(|level| level.open.last_taken());
        levels
            .iter_mut()
            .for_each(|level| level.open = Children::NONE);
        if let Some((level, child)) = levels.last_mut().zip(last) {
            level.open = Children::between(child, child + 1);
        }
        levels
    }
}

/// Ends the path at its last level with open children.
pub(super) fn trimmed(mut levels: Vec<Level>) -> Vec<Level> {
    while levels.pop_if(|level| level.open.len() == 0).is_some() {}
    levels
}

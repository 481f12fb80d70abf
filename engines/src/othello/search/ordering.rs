//! In which order the principal variation search tries moves.

use crate::othello::{Board, Square};

/// A guess at which moves are best. It changes the node count, never the value.
pub trait MoveOrdering: Copy + Send + Sync + 'static {
    /// Higher priorities are tried first, after the hash table's move. `child` is the board after
    /// the move to `square`, so its mover is the opponent.
    fn priority<B: Board>(&self, square: Square, child: &B) -> i32;
}

/// Prefers corners and moves that leave few replies, whose subtrees are both good and small.
#[derive(Clone, Copy, Debug)]
pub struct FewestReplies;

impl MoveOrdering for FewestReplies {
    #[inline(always)]
    fn priority<B: Board>(&self, square: Square, child: &B) -> i32 {
        let from_edge = |line: usize| line.min(child.size() - 1 - line);
        let place = match (from_edge(square.row()), from_edge(square.column())) {
            (0, 0) => 12,
            (1, 1) => -6,
            (0, 1) | (1, 0) => -1,
            (0, _) | (_, 0) => 1,
            _ => 0,
        };
        place - 4 * child.mobility() as i32
    }
}

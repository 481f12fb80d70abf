//! Describe a search once, and get several ways of running it.
//!
//! Implement [`Tree`] or [`InPlace`], and one of [`Count`], [`Find`], [`Deepen`], [`Optimise`] and
//! [`Maximise`] to say what the search is for. The function of the same name then makes an engine for
//! each [`Strategy`], compiled for your tree. Inside an engine of your own, call the strategy's method instead:
//!
//! ```
//! use searchbench_kit::Context;
//! use searchbench_kit::tree::{Count, Strategy, Tree};
//!
//! /// The ways to climb a staircase, one or two steps at a time.
//! struct Stairs(u32);
//!
//! impl Tree for Stairs {
//!     /// The steps that are left.
//!     type Node = u32;
//!
//!     fn root(&self) -> u32 {
//!         self.0
//!     }
//!
//!     fn children(&self, left: u32) -> impl Iterator<Item = u32> + Send {
//!         (1..=2).filter_map(move |steps| left.checked_sub(steps))
//!     }
//! }
//!
//! impl Count for Stairs {
//!     fn count(&self, &left: &u32) -> u64 {
//!         u64::from(left == 0)
//!     }
//! }
//!
//! let outcome = Strategy::Stealing.count(&Stairs(20), &Context::new(2)?)?;
//! assert_eq!(outcome.answer, 10_946);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod catalogue;
mod cursor;
mod distributed;
mod effort;
mod engines;
mod fork_join;
mod forks;
mod goals;
mod head_start;
mod in_place;
mod limits;
mod method;
mod mover;
mod optimise;
mod ordered;
mod patience;
mod piece;
mod plant;
mod planted;
mod poll;
mod root_split;
mod scheduler;
mod search;
mod stack;
mod stealing;
mod strategy;
mod typed_cursor;
mod walk;
mod way;

pub use engines::{TreeEngine, TreeEngines};
pub use in_place::InPlace;
pub use limits::too_deep;
pub use optimise::{Number, Optimise};
pub use piece::Piece;
pub use plant::{count, deepen, find, maximise, optimise};
pub use scheduler::{Scheduler, SharedSearch, Walker};
pub use strategy::Strategy;

use crate::parallel::Pace;
use mover::{Mover, Swapping};

const MAX_DEPTH: usize = 1 << 21;
const SPLIT_DEPTH: usize = 4;
const PACE: Pace = Pace::nanoseconds(50);

/// A root, and a way to make each node's children. `self` holds what all nodes share.
pub trait Tree: Sync {
    /// A state of the search. It holds all that its subtree needs, since it may move to another
    /// worker. Keep it small, and off the heap.
    type Node: Clone + Send + Sync;

    /// A deeper tree is taken never to end, and its search is abandoned with an error.
    const MAX_DEPTH: usize = MAX_DEPTH;
    /// How many levels `root-split` searches before the rest becomes tasks, unless it is told.
    const SPLIT_DEPTH: usize = SPLIT_DEPTH;
    /// About how long a node takes.
    const PACE: Pace = PACE;
    #[doc(hidden)]
    const IS_IN_PLACE: bool = false;

    /// The node that the search starts from.
    fn root(&self) -> Self::Node;

    /// The node's children, the most promising first. Make each only when it is asked for. They
    /// must be the same, in the same order, in every run.
    fn children(&self, node: Self::Node) -> impl Iterator<Item = Self::Node> + Send;

    /// Whether visiting the node adds to the node count. Published figures often leave out leaves.
    #[inline(always)]
    fn adds_to_node_count(&self, _node: &Self::Node) -> bool {
        true
    }

    /// Runs a search loop. A tree whose methods use vector instructions passes `work` on to
    /// [`Isa::enter`](crate::cpu::Isa::enter), and marks those methods `#[inline(always)]`.
    #[inline(always)]
    fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[doc(hidden)]
    fn mover(&self) -> impl Mover<Self::Node> {
        Swapping
    }
}

/// A tree whose answer is a sum over all its nodes.
pub trait Count: Tree {
    /// What the node adds: usually 1 for a solution, and 0 otherwise.
    fn count(&self, node: &Self::Node) -> u64;
}

/// A tree that is searched until any worker meets a solution. The answer is 1 if there is one, and
/// otherwise 0.
pub trait Find: Tree {
    /// Evidence of a solution.
    type Witness: Send;

    /// The evidence, if this node is a solution.
    fn solution(&self, node: &Self::Node) -> Option<Self::Witness>;
}

/// A tree that is searched under a rising limit on cost (IDA*). The answer is the least cost of a
/// solution.
///
/// Nodes are counted as Korf did: every child that is made, in every iteration, and the root once.
pub trait Deepen: Find {
    /// The cost of a solution, and for any other node at most that of the cheapest one below it.
    fn cost(&self, node: &Self::Node) -> u32;
}

/// The short form of [`Optimise`], for the greatest `i64`.
pub trait Maximise: Tree {
    /// Evidence of a value.
    type Witness: Send;

    /// Whether no child has a higher bound than an earlier one. A child that is cut off then takes
    /// all the later ones with it.
    const SORTED_BY_BOUND: bool = false;

    /// The node's own value, if it is a solution.
    fn value(&self, node: &Self::Node) -> Option<i64>;

    /// At least the value of the node and of every solution below it.
    fn bound(&self, node: &Self::Node) -> i64;

    /// The evidence for the node's value. It is asked for only when that value is a new best.
    fn witness(&self, node: &Self::Node) -> Self::Witness;

    /// A solution to start from, such as a greedy one. Finding it is timed with the search. It must
    /// have the same value in every run.
    fn first_solution(&self) -> Option<(i64, Self::Witness)> {
        None
    }

    /// The children, for a tree that can save work by knowing the `best` value so far. It may leave
    /// out those that cannot beat it. Before the first solution, `best` is `i64::MIN`.
    #[inline(always)]
    fn children_above(
        &self,
        node: Self::Node,
        _best: i64,
    ) -> impl Iterator<Item = Self::Node> + Send {
        self.children(node)
    }
}

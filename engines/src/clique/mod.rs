//! Maximum clique: how many vertices of a graph can all be adjacent to each other?
//!
//! ```
//! use searchbench_engines::Context;
//! use searchbench_engines::clique::{Clique, Graph};
//!
//! // A triangle with a tail.
//! let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (2, 3)])?;
//! let context = Context::new(2)?;
//! let engine = Clique::ladder().select_for(None, &graph)?;
//! let outcome = engine.prepare(&graph, &context)?.solve(&context)?;
//! assert_eq!((outcome.answer, outcome.witness.clique), (3, vec![1, 2, 3]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod awkward;
mod dimacs;
mod entry;
mod families;
mod graph;
mod local_search;
mod order;
mod problem;
mod set;
mod solver;
mod tree;

pub use graph::{Graph, MAX_VERTICES};
pub use problem::{Clique, Members};

use crate::Ladder;

impl Clique {
    /// The engines, from the plainest up.
    pub fn ladder() -> Ladder<Self> {
        Ladder::new()
            .with_all(tree::engines())
            .with_all(solver::Solver::RUNGS)
    }
}

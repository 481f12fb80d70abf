#![doc = include_str!("../README.md")]

mod awkward;
mod edge_list;
mod entry;
mod families;
mod formats;
mod graph;
mod json;
mod kernel;
mod lcg;
mod local_search;
mod matrix;
mod names;
mod network;
mod order;
mod problem;
mod random;
mod set;
mod solver;
mod sparse;
mod tree;

pub use edge_list::MAX_SPARSE_VERTICES;
pub use graph::{Graph, Storage};
pub use matrix::{MAX_VERTICES, Matrix};
pub use problem::{Clique, Members};
#[doc(hidden)]
pub use solver::branches_at_root;
pub use sparse::Sparse;

use searchbench_kit::Ladder;

impl Clique {
    /// The engines, from the plainest up.
    pub fn ladder() -> Ladder<Self> {
        Ladder::new()
            .with_all(tree::engines())
            .with_all(solver::Rung::ALL)
    }
}

//! The rules of vertex cover, which shrink a graph without any search.
//!
//! [`dense`] applies them to a matrix, and [`sparse`] to the complement of a large graph.
//! A vertex's *strangers* are the other vertices that it is not adjacent to.
//!
//! - A vertex without strangers joins every clique.
//! - A vertex goes if a stranger is adjacent to all its neighbours, and so can take its place.
//! - A vertex with just two strangers, which are adjacent, is folded. Some largest clique has either
//!   the vertex or both strangers. So these merge into one, and the vertex stands in if that is left out.

pub(super) mod dense;
pub(super) mod sparse;

use super::matrix::Matrix;

/// What the rules leave of a graph.
pub(super) struct Kernel {
    /// The connected components of the complement, each with the graph's number for each vertex. All
    /// edges between them are there, so their largest cliques together are a largest one.
    pub components: Vec<(Matrix, Vec<usize>)>,
    pub steps: Steps,
}

impl Kernel {
    /// The graph as it is, without any rule.
    pub(super) fn whole(graph: &Matrix) -> Self {
        Self {
            components: vec![(graph.clone(), Vec::from_iter(0..graph.vertices()))],
            steps: Steps::new(graph.vertices()),
        }
    }
}

/// The way back from a kernel to its graph.
pub(super) struct Steps {
    vertices: usize,
    list: Vec<Step>,
}

/// The use of a rule that adds one vertex to every clique.
enum Step {
    Take(usize),
    Fold {
        vertex: usize,
        kept: usize,
        merged: usize,
    },
}

impl Steps {
    fn new(vertices: usize) -> Self {
        let list = Vec::new();
        Self { vertices, list }
    }

    /// How many vertices a clique gains by being [lifted](Self::lift).
    pub(super) fn gain(&self) -> usize {
        self.list.len()
    }

    /// Turns a clique of the kernel into one of the graph.
    pub(super) fn lift(&self, mut clique: Vec<usize>) -> Vec<usize> {
        let mut is_member = vec![false; self.vertices];
        clique.iter().for_each(|&vertex| is_member[vertex] = true);
        for step in self.list.iter().rev() {
            let vertex = match *step {
                Step::Fold { kept, merged, .. } if is_member[kept] => merged,
                Step::Fold { vertex, .. } | Step::Take(vertex) => vertex,
            };
            is_member[vertex] = true;
            clique.push(vertex);
        }
        clique
    }
}

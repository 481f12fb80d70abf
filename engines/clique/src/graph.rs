//! The instance: a graph of any size, with the names that its file gives the vertices.

use std::fmt;
use std::sync::Arc;

use searchbench_kit::{BadInstance, Refusal};

use super::edge_list::{Edges, check_size};
use super::matrix::{MAX_VERTICES, Matrix, pairs};
use super::names::Names;
use super::sparse::Sparse;

/// An undirected graph without loops, whose vertices count from 0. Clones share their memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Graph {
    storage: Arc<Storage>,
    pub(super) names: Arc<Names>,
}

/// How a [`Graph`] keeps its edges.
#[derive(Clone, PartialEq, Eq)]
pub enum Storage {
    /// Up to [`MAX_VERTICES`].
    Matrix(Matrix),
    /// Above that.
    Sparse(Sparse),
    /// Above that, for an entry with `complement = true`. The rows have the edges that the graph lacks.
    Complement(Sparse),
}

impl Graph {
    /// A graph with these edges. Loops and repeats are ignored.
    ///
    /// # Errors
    /// There are more than [`MAX_SPARSE_VERTICES`](super::MAX_SPARSE_VERTICES), or an edge names a
    /// vertex that the graph lacks.
    pub fn from_edges(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, BadInstance> {
        check_size(vertices as u64).map_err(BadInstance::new)?;
        let mut list = Edges::default();
        for (u, v) in edges {
            if u.max(v) >= vertices {
                return Err(BadInstance::new(format!(
                    "the edge ({u}, {v}) is out of range for {vertices} vertices that count from 0"
                )));
            }
            list.push(u as u32, v as u32).map_err(BadInstance::new)?;
        }
        Self::from_list(vertices, list, Names::default()).map_err(BadInstance::new)
    }

    /// A graph that has the edge `(u, v)` where `is_edge` says so. It is asked once for each `v < u`,
    /// in the order (1, 0), (2, 0), (2, 1) and so on.
    ///
    /// # Errors
    /// There are more than [`MAX_VERTICES`].
    pub fn from_fn(
        vertices: usize,
        is_edge: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, BadInstance> {
        Matrix::from_fn(vertices, is_edge).map(Self::from)
    }

    pub(super) fn from_list(vertices: usize, edges: Edges, names: Names) -> Result<Self, String> {
        let storage = match Matrix::edgeless(vertices) {
            Ok(mut matrix) => {
                (edges.0.iter()).for_each(|&[u, v]| matrix.join(u as usize, v as usize));
                Storage::Matrix(matrix)
            }
            Err(_) => Storage::Sparse(Sparse::new(vertices, edges)?),
        };
        Ok(Self::new(storage, names))
    }

    fn new(storage: Storage, names: Names) -> Self {
        Self {
            storage: Arc::new(storage),
            names: Arc::new(names),
        }
    }

    /// The edges in the form that a search wants.
    #[inline]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// The whole matrix, for an engine that needs it.
    ///
    /// # Errors
    /// The graph has more than [`MAX_VERTICES`].
    pub fn matrix(&self) -> Result<&Matrix, Refusal> {
        match self.storage() {
            Storage::Matrix(matrix) => Ok(matrix),
            Storage::Sparse(sparse) | Storage::Complement(sparse) => Err(Refusal::new(format!(
                "it needs the whole matrix, which holds {MAX_VERTICES} vertices, and the graph has {}",
                sparse.vertices()
            ))),
        }
    }

    /// How many vertices there are.
    pub fn vertices(&self) -> usize {
        match self.storage() {
            Storage::Matrix(matrix) => matrix.vertices(),
            Storage::Sparse(sparse) | Storage::Complement(sparse) => sparse.vertices(),
        }
    }

    /// The [row](Matrix::row) of `vertex` in the matrix.
    ///
    /// # Panics
    /// If there is no such vertex, or no [`matrix`](Self::matrix).
    #[inline]
    pub fn row(&self, vertex: usize) -> &[u64] {
        match self.storage() {
            Storage::Matrix(matrix) => matrix.row(vertex),
            _ => panic!("a graph of over {MAX_VERTICES} vertices has no matrix"),
        }
    }

    /// Whether an edge joins the two.
    #[inline]
    pub fn are_adjacent(&self, u: usize, v: usize) -> bool {
        match self.storage() {
            Storage::Matrix(matrix) => matrix.are_adjacent(u, v),
            Storage::Sparse(sparse) => sparse.are_adjacent(u, v),
            Storage::Complement(sparse) => {
                u != v && u.max(v) < sparse.vertices() && !sparse.are_adjacent(u, v)
            }
        }
    }

    /// How many neighbours `vertex` has.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn degree(&self, vertex: usize) -> usize {
        match self.storage() {
            Storage::Matrix(matrix) => matrix.degree(vertex),
            Storage::Sparse(sparse) => sparse.neighbours(vertex).len(),
            Storage::Complement(sparse) => sparse.vertices() - 1 - sparse.neighbours(vertex).len(),
        }
    }

    /// Each edge once, with the higher vertex first, in rising order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let edges: Box<dyn Iterator<Item = _> + Send> = match self.storage() {
            Storage::Matrix(matrix) => Box::new(matrix.edges()),
            Storage::Sparse(sparse) => Box::new(sparse.edges()),
            Storage::Complement(sparse) => {
                Box::new(pairs(sparse.vertices()).filter(|&(u, v)| !sparse.are_adjacent(u, v)))
            }
        };
        edges
    }

    /// Two of these vertices that no edge joins. They are in rising order, and all differ.
    pub(super) fn missing_edge(&self, vertices: &[usize]) -> Option<(usize, usize)> {
        vertices.iter().enumerate().find_map(|(place, &u)| {
            let earlier = &vertices[..place];
            let stranger = match self.storage() {
                // An independent set may have millions of vertices, and so too many pairs to try.
                Storage::Complement(sparse) => (sparse.lower(u).iter().map(|&v| v as usize))
                    .find(|v| earlier.binary_search(v).is_ok()),
                _ => earlier.iter().copied().find(|&v| !self.are_adjacent(u, v)),
            };
            stranger.map(|v| (v, u))
        })
    }

    pub(super) fn edge_count(&self) -> usize {
        (0..self.vertices()).map(|v| self.degree(v)).sum::<usize>() / 2
    }

    /// The graph with just the edges that this one lacks.
    pub(super) fn complement(self) -> Self {
        let storage = Arc::new(match Arc::unwrap_or_clone(self.storage) {
            Storage::Matrix(matrix) => Storage::Matrix(matrix.complement()),
            Storage::Sparse(sparse) => Storage::Complement(sparse),
            Storage::Complement(sparse) => Storage::Sparse(sparse),
        });
        Self { storage, ..self }
    }
}

impl From<Matrix> for Graph {
    fn from(matrix: Matrix) -> Self {
        Self::new(Storage::Matrix(matrix), Names::default())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, edges) = (self.vertices(), self.edge_count());
        write!(f, "Graph({vertices} vertices, {edges} edges)")
    }
}

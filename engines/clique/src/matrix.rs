//! A graph as a matrix of bits.

use searchbench_kit::BadInstance;

use super::set::{contains, members, width_for};

/// The most vertices in a matrix. The largest DIMACS graph, C4000.5, has 4,000.
pub const MAX_VERTICES: usize = 4096;

/// An undirected graph without loops, whose vertices count from 0.
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix {
    vertices: usize,
    /// For each vertex, the set of its neighbours in [`width`](Self::width) words.
    rows: Vec<u64>,
}

impl Matrix {
    /// See [`Graph::from_fn`](super::Graph::from_fn).
    pub(super) fn from_fn(
        vertices: usize,
        mut is_edge: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, BadInstance> {
        let mut matrix = Self::edgeless(vertices)?;
        (pairs(vertices).filter(|&(u, v)| is_edge(u, v))).for_each(|(u, v)| matrix.join(u, v));
        Ok(matrix)
    }

    pub(super) fn edgeless(vertices: usize) -> Result<Self, BadInstance> {
        if vertices > MAX_VERTICES {
            return Err(BadInstance::new(format!(
                "the graph has {vertices} vertices, and the limit is {MAX_VERTICES}"
            )));
        }
        let rows = vec![0; vertices * width_for(vertices)];
        Ok(Self { vertices, rows })
    }

    pub(super) fn join(&mut self, u: usize, v: usize) {
        let (width, bit) = (self.width(), u64::from(u != v));
        self.rows[u * width + v / 64] |= bit << (v % 64);
        self.rows[v * width + u / 64] |= bit << (u % 64);
    }

    /// Takes away the edge between the two, if there is one.
    pub(super) fn separate(&mut self, u: usize, v: usize) {
        let width = self.width();
        self.rows[u * width + v / 64] &= !(1 << (v % 64));
        self.rows[v * width + u / 64] &= !(1 << (u % 64));
    }

    /// How many vertices there are.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// The neighbours of `vertex` as bits: vertex `v` is bit `v % 64` of word `v / 64`. All rows
    /// are equally long, and may end in unused words.
    ///
    /// # Panics
    /// If there is no such vertex.
    #[inline]
    pub fn row(&self, vertex: usize) -> &[u64] {
        &self.rows[vertex * self.width()..][..self.width()]
    }

    /// Whether an edge joins the two.
    #[inline]
    pub fn are_adjacent(&self, u: usize, v: usize) -> bool {
        u.max(v) < self.vertices && contains(self.row(u), v)
    }

    /// How many neighbours `vertex` has.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn degree(&self, vertex: usize) -> usize {
        let words = self.row(vertex).iter();
        words.map(|word| word.count_ones() as usize).sum()
    }

    /// Each edge once, with the higher vertex first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let lower = |u| members(self.row(u)).take_while(move |&v| v < u);
        (0..self.vertices).flat_map(move |u| lower(u).map(move |v| (u, v)))
    }

    /// How many pairs of vertices have no edge.
    pub(super) fn missing_edges(&self) -> usize {
        let lacked = |vertex| self.vertices - 1 - self.degree(vertex);
        (0..self.vertices).map(lacked).sum::<usize>() / 2
    }

    /// The words in a row.
    #[inline]
    pub(super) fn width(&self) -> usize {
        width_for(self.vertices)
    }

    /// All rows, one after another.
    pub(super) fn words(&self) -> &[u64] {
        &self.rows
    }

    /// The subgraph of the vertices in `order`, which are numbered by their places in it.
    pub(super) fn renumbered(&self, order: &[usize]) -> Self {
        // The matrix is symmetric, so picking rows, transposing and picking again picks both ways.
        let (vertices, width) = (order.len(), width_for(order.len()));
        let mut columns = vec![0; 64 * self.width() * width];
        for (word, picked) in order.chunks(64).enumerate() {
            for source in 0..self.vertices.div_ceil(64) {
                let mut block = [0; 64];
                for (row, &vertex) in block.iter_mut().zip(picked) {
                    *row = self.row(vertex)[source];
                }
                transpose(&mut block);
                for (bit, column) in block.into_iter().enumerate() {
                    columns[(64 * source + bit) * width + word] = column;
                }
            }
        }
        let picked = order.iter().flat_map(|v| &columns[v * width..][..width]);
        let rows = picked.copied().collect();
        Self { vertices, rows }
    }

    /// The graph with just the edges that this one lacks.
    pub(super) fn complement(&self) -> Self {
        let mut complement = self.clone();
        for (u, row) in complement.rows.chunks_mut(self.width()).enumerate() {
            for (word, start) in row.iter_mut().zip((0..self.vertices).step_by(64)) {
                *word ^= !u64::MAX.unbounded_shl((self.vertices - start) as u32);
            }
            row[u / 64] ^= 1 << (u % 64);
        }
        complement
    }
}

/// Transposes 64 by 64 bits, by swapping ever smaller corners.
fn transpose(block: &mut [u64; 64]) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << size) + 1);
        for rows in block.chunks_exact_mut(2 * size) {
            let (upper, lower) = rows.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> size ^ *lower) & low_halves;
                *upper ^= difference << size;
                *lower ^= difference;
            }
        }
    }
}

/// Each two vertices, in the order (1, 0), (2, 0), (2, 1) and so on.
pub(super) fn pairs(vertices: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..vertices).flat_map(|u| (0..u).map(move |v| (u, v)))
}

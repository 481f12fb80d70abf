//! A graph as compressed sparse rows: 8 bytes for each edge, and 8 for each vertex.

use searchbench_kit::pages::prefetch;

use super::edge_list::Edges;

/// The neighbours of all vertices in one list.
#[derive(Clone, PartialEq, Eq)]
pub struct Sparse {
    /// Where each vertex's neighbours begin, and at last where the list ends.
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Sparse {
    pub(super) fn new(vertices: usize, edges: Edges) -> Result<Self, &'static str> {
        let (starts, neighbours) = edges.into_rows(vertices)?;
        Ok(Self { starts, neighbours })
    }

    /// How many vertices there are.
    #[inline]
    pub fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    /// The neighbours of `vertex`, in rising order.
    ///
    /// # Panics
    /// If there is no such vertex.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.neighbours[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// Prefetches the row of the vertex that is `ahead` places into `queue`. That needs the row's
    /// start, which is therefore prefetched twice as far ahead.
    #[inline]
    pub(super) fn prefetch(&self, queue: &[u32], ahead: usize) {
        let start = |place: usize| queue.get(place).map(|&v| &self.starts[v as usize]);
        start(2 * ahead).map(prefetch);
        (start(ahead).and_then(|&start| self.neighbours.get(start))).map(prefetch);
    }

    /// The neighbours of `vertex` that have lower numbers.
    pub(super) fn lower(&self, vertex: usize) -> &[u32] {
        let row = self.neighbours(vertex);
        &row[..row.partition_point(|&v| (v as usize) < vertex)]
    }

    /// Whether an edge joins the two.
    #[inline]
    pub fn are_adjacent(&self, u: usize, v: usize) -> bool {
        u.max(v) < self.vertices() && self.neighbours(u).binary_search(&(v as u32)).is_ok()
    }

    /// Each edge once, with the higher vertex first.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.vertices()).flat_map(|u| self.lower(u).iter().map(move |&v| (u, v as usize)))
    }
}

//! Edges as a file lists them, and their sorting into a row of neighbours for each vertex.
//!
//! Writing each edge straight to its row would miss the cache every time. So the edges are first
//! gathered by *blocks* of vertices. There are few enough blocks for the cache to hold the end of
//! each, and a block is small enough for it to hold all its rows.

use searchbench_kit::pages::{prefer_huge_pages, prefetch};

/// The most vertices in a graph.
pub const MAX_SPARSE_VERTICES: usize = 50_000_000;

const MOST_BLOCKS: usize = 512;
/// The memory of a block is prefetched so many edges ahead of its end.
const EDGES_AHEAD: usize = 16;

const NO_MEMORY: &str = "the graph has more edges than the memory holds";

/// Refuses too many vertices, before any memory is taken for them.
pub(super) fn check_size(vertices: u64) -> Result<usize, String> {
    match vertices <= MAX_SPARSE_VERTICES as u64 {
        true => Ok(vertices as usize),
        false => Err(format!(
            "the graph has {vertices} vertices, and the limit is {MAX_SPARSE_VERTICES}"
        )),
    }
}

/// Memory for a table that is filled in no order.
pub(super) fn zeroed<T: Clone + Default>(length: usize) -> Result<Vec<T>, &'static str> {
    let mut table = Vec::new();
    table.try_reserve_exact(length).map_err(|_| NO_MEMORY)?;
    prefer_huge_pages(table.spare_capacity_mut());
    table.resize(length, T::default());
    Ok(table)
}

/// Edges in any order, with loops and repeats.
#[derive(Default)]
pub(super) struct Edges(pub Vec<[u32; 2]>);

/// Where each vertex's row begins and at last where they end, and then the rows in one list.
type Rows = (Vec<usize>, Vec<u32>);

impl Edges {
    #[inline]
    pub(super) fn push(&mut self, u: u32, v: u32) -> Result<(), &'static str> {
        self.0.try_reserve(1).map_err(|_| NO_MEMORY)?;
        self.0.push([u, v]);
        Ok(())
    }

    /// Sorted rows without loops or repeats. Each edge is first filed under its higher vertex alone,
    /// and the list is freed before the rows get their other halves. So the peak is about 12 bytes
    /// for each edge, and only half of each row needs sorting.
    pub(super) fn into_rows(self, vertices: usize) -> Result<Rows, &'static str> {
        let blocks = Blocks::new(vertices);
        let mut half = lower_rows(self.0, blocks)?;
        sort_rows(&mut half);
        add_higher_neighbours(half, blocks)
    }
}

#[derive(Clone, Copy)]
struct Blocks {
    vertices: usize,
    /// A block has two to this power of vertices.
    shift: u32,
}

impl Blocks {
    fn new(vertices: usize) -> Self {
        let shift = vertices.div_ceil(MOST_BLOCKS).next_power_of_two().ilog2();
        Self { vertices, shift }
    }

    fn of(self, vertex: u32) -> usize {
        (vertex >> self.shift) as usize
    }

    /// Where each block would begin if these `vertices` were sorted, and at last where they end.
    fn starts(self, vertices: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut starts = vec![0; self.vertices.div_ceil(1 << self.shift) + 1];
        vertices.for_each(|vertex| starts[self.of(vertex)] += 1);
        sizes_to_starts(&mut starts);
        starts
    }

    /// Sorts edges in place by the blocks of their first vertices. Each swap takes one edge to its
    /// block. The edge that comes back waits for the next round, so no swap waits for another.
    fn gather(self, edges: &mut [[u32; 2]]) {
        let mut next = self.starts(edges.iter().map(|edge| edge[0]));
        let ends = next[1..].to_vec();
        while next[..ends.len()] != ends {
            for (block, &end) in ends.iter().enumerate() {
                for place in next[block]..end {
                    let home = &mut next[self.of(edges[place][0])];
                    edges.get(*home + EDGES_AHEAD).map(prefetch);
                    edges.swap(place, *home);
                    *home += 1;
                }
            }
        }
    }
}

/// Replaces each size with the sum of those before it, and returns the sum of all.
fn sizes_to_starts(sizes: &mut [usize]) -> usize {
    (sizes.iter_mut()).fold(0, |total, size| total + std::mem::replace(size, total))
}

/// For each vertex, its neighbours with lower numbers, in no order.
fn lower_rows(mut edges: Vec<[u32; 2]>, blocks: Blocks) -> Result<Rows, &'static str> {
    edges.retain_mut(|edge| {
        *edge = [edge[0].max(edge[1]), edge[0].min(edge[1])];
        edge[0] != edge[1]
    });
    blocks.gather(&mut edges);
    // Until a row is full, the start of the row after it is the place of its next neighbour.
    let mut starts = zeroed(blocks.vertices + 1)?;
    let next = &mut starts[1..];
    edges.iter().for_each(|edge| next[edge[0] as usize] += 1);
    let mut neighbours = zeroed(sizes_to_starts(next))?;
    for [higher, lower] in edges {
        neighbours[next[higher as usize]] = lower;
        next[higher as usize] += 1;
    }
    Ok((starts, neighbours))
}

/// Sorts each row, and drops its repeats.
fn sort_rows((starts, neighbours): &mut Rows) {
    let (mut start, mut kept) = (0, 0);
    for end in &mut starts[1..] {
        neighbours[start..*end].sort_unstable();
        let mut previous = u32::MAX;
        for place in start..*end {
            let neighbour = neighbours[place];
            neighbours[kept] = neighbour;
            kept += usize::from(neighbour != std::mem::replace(&mut previous, neighbour));
        }
        start = std::mem::replace(end, kept);
    }
    neighbours.truncate(kept);
    neighbours.shrink_to_fit();
}

/// Completes rows that have only their lower neighbours.
///
/// The edges are listed again by the blocks of their lower vertices. That list is just as large as
/// the whole rows, which overwrite it block by block. They never reach an edge that is still needed,
/// since every entry so far belongs to an edge whose lower vertex is in a block that has been read.
fn add_higher_neighbours((mut starts, half): Rows, blocks: Blocks) -> Result<Rows, &'static str> {
    let mut edges: Vec<[u32; 2]> = zeroed(half.len())?;
    let block_starts = blocks.starts(half.iter().copied());
    let mut next = block_starts.clone();
    for (higher, row) in (0..).zip(starts.windows(2)) {
        for &lower in &half[row[0]..row[1]] {
            let place = &mut next[blocks.of(lower)];
            edges.get(*place + EDGES_AHEAD).map(prefetch);
            edges[*place] = [lower, higher];
            *place += 1;
        }
    }

    let (mut neighbours, mut block) = (edges.into_flattened(), Vec::new());
    let (size, mut read, mut written) = (1 << blocks.shift, 0, 0);
    for (ends, range) in starts[1..].chunks_mut(size).zip(block_starts.windows(2)) {
        block.clear();
        block.extend_from_slice(&neighbours.as_chunks().0[range[0]..range[1]]);
        let within = |vertex: u32| vertex as usize & (size - 1);
        next.clear();
        next.resize(size, 0);
        block
            .iter()
            .for_each(|&[lower, _]| next[within(lower)] += 1);
        for (end, next) in ends.iter_mut().zip(&mut next) {
            let row = &half[std::mem::replace(&mut read, *end)..*end];
            neighbours[written..][..row.len()].copy_from_slice(row);
            written += row.len();
            written += std::mem::replace(next, written);
            *end = written;
        }
        for &[lower, higher] in &block {
            neighbours[next[within(lower)]] = higher;
            next[within(lower)] += 1;
        }
    }
    Ok((starts, neighbours))
}

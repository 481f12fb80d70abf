//! Vertices that a node can take without branching, since some largest clique of it has them.

use searchbench_kit::cpu::{Isa, here};

use crate::matrix::Matrix;
use crate::set::{Set, contains, members};

/// Looking for them pays if a vertex lacks at most so many edges on average.
const MOST_MISSING: usize = 6;

pub(super) fn are_likely(graph: &Matrix) -> bool {
    2 * graph.missing_edges() <= MOST_MISSING * graph.vertices()
}

/// Takes each vertex that is adjacent to all candidates but at most two, which are not adjacent
/// either. A clique has only one of these three, and the vertex can stand in for it. Returns the
/// candidates that are left.
#[inline(never)]
pub(super) fn take<const W: usize>(
    isa: impl Isa,
    rows: &[[u64; W]],
    mut candidates: Set<W>,
    taken: &mut Vec<usize>,
) -> Set<W> {
    isa.enter_at(
        here!(),
        #[inline(always)]
        || {
            for vertex in members(&{ candidates }.0) {
                let apart = candidates - Set(rows[vertex]);
                if apart.len() <= 3 && contains(&candidates.0, vertex) {
                    let is_apart = |other: usize| (apart & Set(rows[other])).is_empty();
                    if members(&apart.0).all(is_apart) {
                        taken.push(vertex);
                        candidates = candidates - apart;
                    }
                }
            }
            candidates
        },
    )
}

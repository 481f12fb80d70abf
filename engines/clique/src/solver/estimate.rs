//! Knuth's estimate of the size of a tree: walk down at random, and take each node on the way to be
//! typical of its level.

use searchbench_kit::cpu::{Backend, Isa, dispatch};
use searchbench_kit::{Cancelled, Context};

use super::bound::Scratch;
use super::filter::{Colouring, Filter};
use super::scan::Scan;
use crate::lcg::Random;
use crate::matrix::Matrix;
use crate::set::{Set, all, members, with_width};

/// The walks together visit at least this many nodes.
const FEWEST_STEPS: u32 = 100;
/// So many give a rough figure.
pub(super) const ROUGH: u32 = 400;

/// About how many nodes it takes to prove that no clique is larger than `best`. The walks go on up
/// to `most_steps`, while that is under a twentieth of the tree.
pub(super) fn nodes(
    graph: &Matrix,
    best: usize,
    most_steps: u32,
    backend: Backend,
    context: &Context,
) -> Result<f64, Cancelled> {
    let mut scratch = Scratch::new(graph.vertices(), graph.width());
    let (mut random, mut sum, mut walks, mut steps) = (Random(0), 0.0, 0.0, 0);
    loop {
        context.cancel().check()?;
        let (nodes, length) = dispatch!(backend, |isa| with_width!(graph.width(), |W| {
            let rows = graph.words().as_chunks().0;
            walk::<W>(isa, rows, best, &mut scratch, &mut random)
        }));
        (sum, walks, steps) = (sum + nodes, walks + 1.0, steps + length);
        let is_small = steps >= FEWEST_STEPS && f64::from(20 * steps) > sum / walks;
        if length == 1 || is_small || steps >= most_steps {
            return Ok(sum / walks);
        }
    }
}

/// One walk's estimate, and the nodes that it visited.
fn walk<const W: usize>(
    isa: impl Scan,
    rows: &[[u64; W]],
    best: usize,
    scratch: &mut Scratch,
    random: &mut Random,
) -> (f64, u32) {
    let (mut candidates, mut on_level, mut nodes) = (Set::below(rows.len()), 1.0, 0.0);
    let mut length = 0;
    for k in (0..=best).rev() {
        (nodes, length) = (nodes + on_level, length + 1);
        if candidates.len() <= k {
            break;
        }
        let branches = scratch.branches(isa, rows, candidates, k);
        if branches.is_empty() {
            break;
        }
        let vertex = random.member(&branches);
        candidates = (candidates - (branches - Set::below(vertex))) & Set(rows[vertex]);
        on_level *= branches.len() as f64;
    }
    (nodes, length)
}

/// About how many nodes it takes to [filter](super::filter) all cliques that have every colour.
pub(super) fn filtered_nodes(isa: impl Isa, graph: &Matrix, colouring: &Colouring) -> f64 {
    let (mut filter, mut random) = (Filter::new(colouring), Random(0));
    let (mut sum, mut walks, mut steps) = (0.0, 0.0, 0);
    // A tree that is a bare root needs no second walk.
    while steps < ROUGH && steps != 1 {
        let (mut candidates, mut on_level) = (all(graph.vertices()), 1.0);
        for k in (0..colouring.classes()).rev() {
            (sum, steps) = (sum + on_level, steps + 1);
            let mut branches = vec![0; graph.width()];
            filter.branches(isa, [&mut candidates, &mut branches], k);
            let branches = Vec::from_iter(members(&branches));
            let Some(&vertex) = branches.get(random.below(branches.len())) else {
                break;
            };
            (candidates.iter_mut().zip(graph.row(vertex))).for_each(|(word, row)| *word &= row);
            on_level *= branches.len() as f64;
        }
        walks += 1.0;
    }
    sum / walks
}

//! Orders of the vertices. Every search colours from the front, and branches from the back.

use searchbench_kit::{Cancel, Cancelled};

use super::lcg::Random;
use super::local_search::large_clique;
use super::matrix::Matrix;
use super::set::{contains, members};

/// A stable sort from the largest `size` down. Sorts by a cached `usize` share their code, while every
/// other sort is compiled anew.
pub(super) fn sort_falling<T>(items: &mut [T], size: impl Fn(&T) -> usize) {
    items.sort_by_cached_key(|item| usize::MAX - size(item));
}

/// By falling degree, and on a tie the lower number first.
pub(super) fn by_degree(graph: &Matrix) -> Vec<usize> {
    let mut order: Vec<usize> = (0..graph.vertices()).collect();
    sort_falling(&mut order, |&vertex| graph.degree(vertex));
    order
}

/// Each vertex has the least degree among itself and those before it (Matula and Beck's smallest
/// last). So the branches at the root are as small as they can be. Once cancelled, it leaves the
/// rest in the order of their degrees.
pub(super) fn by_degeneracy(graph: &Matrix, cancel: &Cancel) -> Vec<usize> {
    // A tie goes to the vertex of lower degree in the whole graph.
    let mut left = by_degree(graph);
    let mut degrees: Vec<usize> = (0..left.len()).map(|v| graph.degree(v)).collect();
    let mut order = Vec::with_capacity(left.len());
    while let Some(place) = (0..left.len()).rev().min_by_key(|&at| degrees[left[at]]) {
        if cancel.is_raised() {
            break;
        }
        let vertex = left.remove(place);
        members(graph.row(vertex)).for_each(|neighbour| degrees[neighbour] -= 1);
        order.push(vertex);
    }
    left.extend(order.iter().rev());
    left
}

/// One large independent set after another. In their order, a greedy colouring finds those same few classes.
pub(super) fn independent_sets(
    graph: &Matrix,
    cancel: &Cancel,
) -> Result<Vec<Vec<usize>>, Cancelled> {
    let complement = graph.complement();
    let mut left: Vec<usize> = (0..graph.vertices()).collect();
    let mut classes = Vec::new();
    while !left.is_empty() {
        cancel.check()?;
        let mut class = large_clique(&complement.renumbered(&left), 2 * left.len(), cancel);
        class.sort_unstable();
        classes.push(class.iter().map(|&place| left[place]).collect());
        for &place in class.iter().rev() {
            left.remove(place);
        }
    }
    Ok(classes)
}

/// Culberson's iterated greedy. Colouring the vertices class by class, in any order of the classes,
/// needs no more colours than before, and often fewer. It ends once `patience` rounds have saved no
/// colour. Each class comes back in rising order.
pub(super) fn recoloured(
    graph: &Matrix,
    mut classes: Vec<Vec<usize>>,
    patience: usize,
    cancel: &Cancel,
) -> Result<Vec<Vec<usize>>, Cancelled> {
    let (mut random, mut stale, mut round) = (Random(0), 0, 0);
    while stale < patience {
        cancel.check()?;
        // For each class, the vertices that have a neighbour in it.
        let (mut new, mut barred) = (Vec::<Vec<usize>>::new(), Vec::new());
        for &vertex in classes.iter().flatten() {
            let is_free = |set: &[u64]| !contains(set, vertex);
            let class = barred.chunks_exact(graph.width()).position(is_free);
            let class = class.unwrap_or_else(|| {
                new.push(Vec::new());
                barred.resize(new.len() * graph.width(), 0);
                new.len() - 1
            });
            new[class].push(vertex);
            let set = barred[class * graph.width()..].iter_mut();
            (set.zip(graph.row(vertex))).for_each(|(word, row)| *word |= row);
        }
        stale = if new.len() < classes.len() {
            0
        } else {
            stale + 1
        };
        (classes, round) = (new, round + 1);
        match round % 3 {
            0 => classes.sort_by_cached_key(|_| random.below(1 << 16)),
            1 => classes.reverse(),
            _ => sort_falling(&mut classes, Vec::len),
        }
    }
    classes.iter_mut().for_each(|class| class.sort_unstable());
    Ok(classes)
}

//! The rules on a matrix.

use searchbench_kit::Cancel;

use super::{Kernel, Step, Steps};
use crate::matrix::Matrix;
use crate::set::{all, contains, members};

/// Applies the rules until none fits, or the search is cancelled.
pub(crate) fn reduce(graph: &Matrix, cancel: &Cancel) -> Kernel {
    let mut reducer = Reducer {
        graph: graph.clone(),
        left: all(graph.vertices()),
        steps: Steps::new(graph.vertices()),
    };
    let mut before = Vec::new();
    while before != reducer.left {
        before.clone_from(&reducer.left);
        for vertex in members(&before).take_while(|_| !cancel.is_raised()) {
            if contains(&reducer.left, vertex) {
                reducer.try_rules(vertex);
            }
        }
    }
    Kernel {
        components: reducer.components(),
        steps: reducer.steps,
    }
}

struct Reducer {
    /// The edges after folding, in the graph's own numbers.
    graph: Matrix,
    left: Vec<u64>,
    steps: Steps,
}

impl Reducer {
    fn try_rules(&mut self, vertex: usize) {
        let strangers = self.strangers(vertex, &self.left);
        match Vec::from_iter(members(&strangers).take(3))[..] {
            [] => self.steps.list.push(Step::Take(vertex)),
            [kept, merged] if self.graph.are_adjacent(kept, merged) => {
                for other in members(&self.strangers(merged, &self.left)) {
                    self.graph.separate(kept, other);
                }
                self.remove(merged);
                self.steps.list.push(Step::Fold {
                    vertex,
                    kept,
                    merged,
                });
            }
            _ if self.is_replaced_by_one_of(vertex, strangers) => {}
            _ => return,
        }
        self.remove(vertex);
    }

    /// Whether one of the `strangers` is adjacent to all neighbours of `vertex`. When one lacks a
    /// neighbour, all the others that lack it are ruled out at once.
    fn is_replaced_by_one_of(&self, vertex: usize, mut strangers: Vec<u64>) -> bool {
        loop {
            let Some(stranger) = members(&strangers).next() else {
                return false;
            };
            let (own, other) = (self.graph.row(vertex), self.graph.row(stranger));
            let lacked = |word: usize| self.left[word] & own[word] & !other[word];
            let Some(word) = (0..own.len()).find(|&word| lacked(word) != 0) else {
                return true;
            };
            let row = (self.graph).row(64 * word + lacked(word).trailing_zeros() as usize);
            (strangers.iter_mut().zip(row)).for_each(|(word, row)| *word &= row);
        }
    }

    fn strangers(&self, vertex: usize, among: &[u64]) -> Vec<u64> {
        let words = among.iter().zip(self.graph.row(vertex));
        let mut strangers = Vec::from_iter(words.map(|(among, row)| among & !row));
        strangers[vertex / 64] &= !(1 << (vertex % 64));
        strangers
    }

    fn remove(&mut self, vertex: usize) {
        self.left[vertex / 64] &= !(1 << (vertex % 64));
    }

    fn components(&self) -> Vec<(Matrix, Vec<usize>)> {
        let (mut unseen, mut components) = (self.left.clone(), Vec::new());
        for start in members(&self.left) {
            let (mut component, mut open) = (Vec::new(), vec![start]);
            if !contains(&unseen, start) {
                continue;
            }
            unseen[start / 64] ^= 1 << (start % 64);
            while let Some(vertex) = open.pop() {
                component.push(vertex);
                for stranger in members(&self.strangers(vertex, &unseen)) {
                    unseen[stranger / 64] ^= 1 << (stranger % 64);
                    open.push(stranger);
                }
            }
            component.sort_unstable();
            components.push((self.graph.renumbered(&component), component));
        }
        components
    }
}

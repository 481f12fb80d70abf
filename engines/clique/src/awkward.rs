//! Small graphs that engines tend to get wrong. Each answer follows from the construction.

use searchbench_kit::{Answer, Case};

use super::families;
use super::graph::Graph;

pub(super) fn cases() -> Vec<Case<Graph>> {
    let mut cases = Vec::new();
    let mut add = |name: &str, n: usize, answer: usize, is_edge: &dyn Fn(usize, usize) -> bool| {
        let graph = Graph::from_fn(n, is_edge).expect("the graphs are small");
        cases.push(Case::new(format!("{name}-{n}"), graph).known(answer as Answer));
    };
    // The larger sizes end just before, at and just after the end of a word of bits.
    for n in [1, 2, 5, 63, 64, 65, 127, 128, 129] {
        add("no-edges", n, 1, &|_, _| false);
        add("complete", n, n, &|_, _| true);
        if n >= 5 {
            // With an odd length, these two need more colours than their cliques have vertices.
            let is_on_cycle = |u: usize, v: usize| u - v == 1 || u - v == n - 1;
            add("cycle", n, 2, &is_on_cycle);
            add("antihole", n, n / 2, &|u, v| !is_on_cycle(u, v));
        }
        if n >= 63 {
            // The only 4-clique is the last vertices, which also have the lowest degrees.
            add("decoy", n, 4, &|u, v| match u >= n - 4 {
                true => v >= n - 4,
                false => u % 3 != v % 3,
            });
        }
    }
    for name in ["johnson8-2-4", "hamming6-4", "johnson8-4-4", "keller4"] {
        cases.extend(families::named(name).and_then(Result::ok));
    }
    cases.sort_by_cached_key(|case| case.instance.vertices());
    cases
}

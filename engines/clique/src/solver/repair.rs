//! A local search for a clique with a vertex of every colour class. If there is one, this tends to
//! meet it long before [filtering](super::filter) does.
//!
//! It picks one vertex from each class. Then, again and again, it takes a *conflict*, which is two
//! picks without an edge, and changes one of them to the vertex with the fewest conflicts. It prefers
//! to change the older pick, unless that makes things worse. This is Rosin's ULSA.

use searchbench_kit::Cancel;
use searchbench_kit::cpu::{Isa, here};

use super::filter::Colouring;
use crate::lcg::Random;
use crate::matrix::Matrix;
use crate::set::members;

/// The clique, if it is met within so many `steps`. `graph` is numbered class by class.
pub(super) fn search(
    isa: impl Isa,
    graph: &Matrix,
    colouring: &Colouring,
    steps: usize,
    cancel: &Cancel,
) -> Option<Vec<usize>> {
    let mut walk = Walk::new(graph, colouring);
    isa.enter_at(
        here!(),
        #[inline(always)]
        || {
            let mut changed = vec![0; walk.picks.len()];
            for step in 1..=steps {
                if walk.conflicts.is_empty() || cancel.is_raised() {
                    break;
                }
                let [a, b] = walk.conflicts[walk.random.below(walk.conflicts.len())];
                let (older, newer) = if changed[a] <= changed[b] {
                    (a, b)
                } else {
                    (b, a)
                };
                let mut change = walk.best_change(older);
                if change.0 > 0 && changed[newer] + 1 < step {
                    change = change.min(walk.best_change(newer));
                }
                let (_, _, class, vertex) = change;
                walk.pick(class, vertex);
                changed[class] = step;
            }
        },
    );
    walk.conflicts.is_empty().then_some(walk.picks)
}

struct Walk<'a> {
    graph: &'a Matrix,
    colouring: &'a Colouring,
    /// The class of each vertex.
    classes: Vec<usize>,
    /// For each two vertices, 1 if they are of different classes and have no edge.
    apart: Vec<u8>,
    /// Each vertex's conflicts with the picks. A count that wraps around only spoils a choice.
    counts: Vec<u8>,
    /// The pick of each class, and all picks as a set.
    picks: Vec<usize>,
    picked: Vec<u64>,
    /// The classes of each conflict.
    conflicts: Vec<[usize; 2]>,
    random: Random,
}

impl<'a> Walk<'a> {
    fn new(graph: &'a Matrix, colouring: &'a Colouring) -> Self {
        let ranges = (0..colouring.classes()).map(|class| colouring.class(class));
        let classes = ranges.clone().enumerate();
        let classes = Vec::from_iter(classes.flat_map(|(class, all)| all.map(move |_| class)));
        let length = graph.vertices().next_multiple_of(128);
        let mut apart = vec![0; graph.vertices() * length];
        for (u, v) in graph.complement().edges() {
            let is_apart = u8::from(classes[u] != classes[v]);
            (apart[u * length + v], apart[v * length + u]) = (is_apart, is_apart);
        }
        let mut walk = Self {
            graph,
            colouring,
            classes,
            apart,
            counts: vec![0; length],
            picks: ranges.map(|range| range.end - 1).collect(),
            picked: vec![0; graph.width()],
            conflicts: Vec::new(),
            random: Random(0),
        };
        for class in 0..walk.picks.len() {
            let row = &walk.apart[walk.picks[class] * length..];
            (walk.counts.iter_mut().zip(row)).for_each(|(sum, &it)| *sum = sum.wrapping_add(it));
            walk.enter(class);
        }
        walk
    }

    /// The best other vertex of `class`: how many more conflicts it has, a random number that
    /// settles ties, the class and the vertex. A class with one vertex keeps it.
    #[inline(always)]
    fn best_change(&mut self, class: usize) -> (i32, u32, usize, usize) {
        let (range, present) = (self.colouring.class(class), self.picks[class]);
        let salt = self.random.below(1 << 32) as u32 | 1;
        let key = |(&count, vertex): (&u8, u32)| {
            let count = if vertex == present as u32 {
                u8::MAX
            } else {
                count
            };
            u32::from(count) << 24 | (vertex ^ salt).wrapping_mul(salt) >> 20 << 12 | vertex
        };
        let keys = self.counts[range.clone()].iter().zip(range.start as u32..);
        let least = keys.map(key).fold(u32::MAX, u32::min);
        let more = (least >> 24) as i32 - i32::from(self.counts[present]);
        (more, least << 8, class, least as usize & 0xfff)
    }

    #[inline(always)]
    fn pick(&mut self, class: usize, vertex: usize) {
        let (old, length) = (self.picks[class], self.counts.len());
        let rows = self.apart[old * length..]
            .iter()
            .zip(&self.apart[vertex * length..]);
        for (count, (&less, &more)) in self.counts.iter_mut().zip(rows) {
            *count = count.wrapping_sub(less).wrapping_add(more);
        }
        self.conflicts.retain(|pair| !pair.contains(&class));
        self.picked[old / 64] ^= 1 << (old % 64);
        self.picks[class] = vertex;
        self.enter(class);
    }

    /// Lists the conflicts of the pick of `class`, and adds it to the set.
    #[inline(always)]
    fn enter(&mut self, class: usize) {
        let vertex = self.picks[class];
        for (word, (picked, row)) in self.picked.iter().zip(self.graph.row(vertex)).enumerate() {
            for rival in members(&[picked & !row]) {
                self.conflicts
                    .push([class, self.classes[64 * word + rival]]);
            }
        }
        self.picked[vertex / 64] |= 1 << (vertex % 64);
    }
}

//! A large clique, found quickly and without proof, for a branch and bound to start from.
//!
//! This is a tabu search. It adds a vertex where it can. Otherwise it takes in one that is adjacent
//! to all members but one, and the member that leaves may not return for some steps.

use searchbench_kit::Cancel;

use super::lcg::Random;
use super::matrix::Matrix;
use super::set::{Set, contains, with_width};

/// A first clique is good enough once this many steps for each vertex have brought no larger one.
const STALE_STEPS_PER_VERTEX: usize = 8;
/// The search also ends once it has read this many words of the matrix, which takes some 50 ms.
const MOST_WORDS: usize = 1 << 26;
/// For how many exchanges a vertex stays out.
const TENURE: usize = 7;
/// Once in so many steps, a random vertex is forced in to lead the search elsewhere.
const KICK_INTERVAL: usize = 200;

/// A clique for a branch and bound to beat.
pub(super) fn first_clique(graph: &Matrix, cancel: &Cancel) -> Vec<usize> {
    large_clique(graph, STALE_STEPS_PER_VERTEX * graph.vertices(), cancel)
}

/// Searches until `patience` steps in a row have brought no larger clique. The same graph always
/// gives the same one, unless the search is cancelled.
pub(super) fn large_clique(graph: &Matrix, patience: usize, cancel: &Cancel) -> Vec<usize> {
    let words = graph.words();
    with_width!(graph.width(), |W| search::<W>(
        words.as_chunks().0,
        patience,
        cancel
    ))
}

fn search<const W: usize>(rows: &[[u64; W]], patience: usize, cancel: &Cancel) -> Vec<usize> {
    let mut walk = Walk {
        rows,
        clique: Vec::new(),
        members: Set::EMPTY,
        missing_one: Set::EMPTY,
        missing_more: Set::EMPTY,
        words_read: 0,
    };
    let (all, mut best) = (Set::below(rows.len()), Vec::new());
    let (mut tabu, mut recent, mut exchanges) = (Set::EMPTY, [0; TENURE], 0);
    let (mut random, mut step, mut last_gain) = (Random(0), 0, 0);
    while step - last_gain < patience && walk.words_read < MOST_WORDS {
        step += 1;
        let additions = all - walk.missing_one;
        if !additions.is_empty() {
            walk.add(random.member(&additions));
            continue;
        }
        if walk.clique.len() > best.len() {
            (best, last_gain) = (walk.clique.clone(), step);
        }
        let swaps = walk.missing_one - walk.missing_more - walk.members - tabu;
        let is_stuck = swaps.is_empty() || step % KICK_INTERVAL == 0;
        let choices = Set::select(is_stuck, all - walk.members, swaps);
        if choices.is_empty() || cancel.is_raised() {
            break;
        }
        let leaver = walk.force(random.member(&choices));
        let oldest = std::mem::replace(&mut recent[exchanges % TENURE], leaver);
        tabu = (tabu - Set::of(oldest)) | Set::of(leaver);
        exchanges += 1;
    }
    std::cmp::max_by_key(walk.clique, best, Vec::len)
}

/// A clique, and how near each vertex is to joining it.
struct Walk<'a, const W: usize> {
    rows: &'a [[u64; W]],
    clique: Vec<usize>,
    members: Set<W>,
    /// The vertices that lack the edge to some member. Each member does, since it has no loop.
    missing_one: Set<W>,
    /// Those that lack the edges to two or more.
    missing_more: Set<W>,
    words_read: usize,
}

impl<const W: usize> Walk<'_, W> {
    fn add(&mut self, vertex: usize) {
        self.clique.push(vertex);
        self.members = self.members | Set::of(vertex);
        self.tally(self.clique.len() - 1);
    }

    /// Adds a vertex in place of the members that it is not adjacent to, and returns one of those.
    fn force(&mut self, vertex: usize) -> usize {
        let row = &self.rows[vertex];
        let leaver = (self.members - Set(*row)).first();
        self.clique.retain(|&v| contains(row, v));
        self.clique.push(vertex);
        self.members = (self.members & Set(*row)) | Set::of(vertex);
        (self.missing_one, self.missing_more) = (Set::EMPTY, Set::EMPTY);
        self.tally(0);
        leaver
    }

    /// Adds the members from the place `first` on to the two sets of vertices that lack their edges.
    fn tally(&mut self, first: usize) {
        let all = Set::below(self.rows.len());
        let (mut one, mut more) = (self.missing_one, self.missing_more);
        for &member in &self.clique[first..] {
            let strangers = all - Set(self.rows[member]);
            (one, more) = (one | strangers, more | (one & strangers));
        }
        (self.missing_one, self.missing_more) = (one, more);
        self.words_read += W * (self.clique.len() - first);
    }
}

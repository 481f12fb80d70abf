//! Young Brothers Wait on a made-up game, whose values are hashes of the path.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::split_point::{Brother, Place, SplitPoint};
use super::*;
use crate::Context;

const INFINITY: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    hash: u64,
    depth: u32,
}

impl Node {
    /// From one to six children.
    fn children(self) -> Vec<Self> {
        let child = |index: u64| Self {
            hash: (self.hash.rotate_left(31) ^ index).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            depth: self.depth - 1,
        };
        (1..=1 + (self.hash >> 40) % 6).map(child).collect()
    }

    fn leaf_value(self) -> i32 {
        (self.hash >> 58) as i32 - 32
    }

    fn minimax(self) -> i32 {
        if self.depth == 0 {
            return self.leaf_value();
        }
        let values = self.children().into_iter().map(|child| -child.minimax());
        values.max().unwrap()
    }
}

struct Search {
    worker: Worker<Node, Node>,
    nodes: u64,
    helpers_panic: bool,
}

impl Search {
    fn best(&mut self, node: Node, alpha: i32, beta: i32) -> Result<Best<Node>, Cancelled> {
        assert!(!self.helpers_panic || self.worker.index == 0);
        self.nodes += 1;
        self.worker.poll(self.nodes)?;
        if node.depth == 0 {
            return Ok(Best::new(node.leaf_value(), node));
        }
        let children = node.children();
        let eldest = self.try_child(&children[0], alpha, beta)?;
        if eldest.value >= beta {
            return Ok(eldest);
        }
        let offer = Offer::new(node.depth).after((node.hash >> 32) as usize % 2);
        younger_brothers(self, &children[1..], (alpha, beta), eldest, Some(offer))
    }
}

impl Searcher for Search {
    type Child = Node;
    type Move = Node;

    fn worker(&mut self) -> &mut Worker<Node, Node> {
        &mut self.worker
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn try_child(&mut self, child: &Node, alpha: i32, beta: i32) -> Result<Best<Node>, Cancelled> {
        Ok(Best::new(-self.best(*child, -beta, -alpha)?.value, *child))
    }

    fn doubt(&self, child: &Node, _: i32) -> u32 {
        (child.hash >> 20) as u32 % 60
    }
}

fn search(root: Node, context: &Context, helpers_panic: bool) -> (Best<Node>, Work) {
    let new_search = |worker| Search {
        worker,
        nodes: 0,
        helpers_panic,
    };
    let lead = |search: &mut Search| search.best(root, -INFINITY, INFINITY);
    let (best, work) = run(&Stop::new(context), true, new_search, lead);
    (best.unwrap(), work)
}

#[test]
fn a_thousand_interleavings_give_the_minimax_value_and_a_move_that_reaches_it() {
    let mut shared = 0;
    for seed in 0..1000 {
        let root = Node {
            hash: seed,
            depth: 7,
        };
        let context = Context::simulated(2 + seed as usize % 7, Some(seed)).unwrap();
        let (best, work) = search(root, &context, false);
        assert_eq!(best.value, root.minimax(), "seed {seed}");
        assert_eq!(best.value, -best.played.minimax(), "seed {seed}");
        shared += u32::from(work.counters["steals"] > 0);
    }
    assert!(shared > 800, "only {shared} searches were shared");
}

#[test]
fn work_appeals_less_until_the_brothers_that_may_cut_it_off_have_failed() {
    let split = |parent, doubts: [u32; 3]| {
        let brothers = doubts.map(|doubt| Brother::new((), doubt)).into();
        Arc::new(SplitPoint::new(
            parent,
            brothers,
            (0, 1),
            Best::new(0, ()),
            10,
        ))
    };
    let above = split(None, [960, 1000, 0]);
    let place = Place {
        split: Arc::clone(&above),
        index: 1,
    };
    let below = split(Some(place), [10, 40, 0]);
    let sure = below.most_appeal();
    assert_eq!(below.appeal(), sure - 960);
    below.take();
    assert_eq!(below.appeal(), sure - 970);
    below.take();
    assert_eq!(below.appeal(), 0, "too doubtful for a helper");
    above.report(0, Best::new(0, ()));
    assert_eq!(below.appeal(), sure - 50);
    above.report(2, Best::new(1, ()));
    assert_eq!(below.appeal(), 0, "cut off from above");
}

#[test]
fn a_panic_in_a_helper_reaches_the_caller() {
    let root = Node { hash: 1, depth: 60 };
    for context in [Context::new(3), Context::simulated(3, None)] {
        let context = context.unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| search(root, &context, true))).is_err());
    }
}

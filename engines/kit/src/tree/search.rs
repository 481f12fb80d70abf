//! A tree with its goal. Each strategy is written once, against [`Search`], and serves every goal.

use std::ops::Add;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;

use super::optimise::{NO_SCORE, NodeOf, Objective};
use super::{Count, Deepen, Find, Tree};
use crate::{Answer, Claim, Context, Goal, Progress, Tally, Value};

pub(super) type Node<S> = <<S as Search>::Tree as Tree>::Node;

/// What to do at each node, with whatever the workers must share for that.
pub(super) trait Search: Sync {
    type Tree: Tree;
    /// A node's bound as a score, or `()` for a goal without bounds, whose frames then hold none.
    type Bound: Copy + Default + Ord + Send;

    const HAS_BOUNDS: bool = size_of::<Self::Bound>() > 0;
    /// Whether a child's bound covers its later siblings.
    const IS_SORTED: bool = false;

    fn tree(&self) -> &Self::Tree;

    fn visit(&self, node: &Node<Self>, totals: &mut Totals) -> Step<Self::Bound>;

    /// The same search for a worker that shares no memory. It stops at each solution.
    fn for_one_worker(&self) -> Self;

    /// Takes a score that someone else has reached as the one to beat.
    fn raise_best(&self, _score: i64) {}

    /// Tells whoever follows the search of such a score.
    fn hear_of(&self, _score: i64) {}

    #[inline(always)]
    fn children(&self, node: Node<Self>) -> impl Iterator<Item = Node<Self>> + Send {
        self.children_above(node, self.best())
    }

    /// The children that the node had, or would have, while `best` was the score to beat.
    #[inline(always)]
    fn children_above(
        &self,
        node: Node<Self>,
        _best: i64,
    ) -> impl Iterator<Item = Node<Self>> + Send {
        self.tree().children(node)
    }

    /// The score to beat.
    #[inline(always)]
    fn best(&self) -> i64 {
        NO_SCORE
    }

    /// The value to beat, once there is one.
    #[inline(always)]
    fn best_value(&self) -> Option<Value> {
        None
    }

    #[inline(always)]
    fn bound(&self, _node: &Node<Self>) -> Self::Bound {
        Self::Bound::default()
    }

    /// The one copy of [`bound`](Self::bound) for all code that is not run at each node.
    #[inline(never)]
    fn bound_apart(&self, node: &Node<Self>) -> Self::Bound {
        self.tree().enter(
            #[inline(always)]
            || self.bound(node),
        )
    }

    /// Whether neither the node nor its later siblings can beat `best`.
    #[inline(always)]
    fn cuts_off_siblings(&self, _node: &Node<Self>, _best: i64) -> bool {
        false
    }

    /// What a bound claims. Only a search that has bounds is asked.
    fn value_of(_bound: Self::Bound) -> Value {
        unreachable!("a search without bounds makes no claims")
    }

    /// A claim on the subtree of `node`.
    #[inline(always)]
    fn claim(&self, context: &Context, node: &Node<Self>) -> Claim {
        match Self::HAS_BOUNDS {
            true => Claim::new(context, || Self::value_of(self.bound_apart(node))),
            false => Claim::default(),
        }
    }
}

/// Where a search goes after visiting a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<B = ()> {
    /// To the children of the node, which has this bound.
    Descend(B),
    Skip,
    /// Skip the node's later siblings too.
    SkipSiblings,
    /// The whole search is over.
    Stop,
}

/// What one worker adds up by itself. A goal leaves alone the fields that it has no use for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Totals {
    pub nodes: u64,
    /// For counting, the sum.
    pub count: u128,
    /// For deepening, the least cost that was over the limit.
    pub next_limit: u64,
}

impl Totals {
    pub(super) const NONE: Self = Self {
        nodes: 0,
        count: 0,
        next_limit: u64::MAX,
    };

    #[inline]
    pub(super) fn tally(self) -> Tally {
        Tally {
            count: self.count as Answer,
            nodes: self.nodes,
        }
    }

    #[inline(always)]
    fn note<T: Tree>(&mut self, tree: &T, node: &T::Node) {
        self.nodes += u64::from(tree.adds_to_node_count(node));
    }
}

impl Add for Totals {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            count: self.count + other.count,
            next_limit: self.next_limit.min(other.next_limit),
        }
    }
}

pub(super) struct Counting<'a, T>(pub &'a T);

impl<T: Count> Search for Counting<'_, T> {
    type Tree = T;
    type Bound = ();

    #[inline(always)]
    fn tree(&self) -> &T {
        self.0
    }

    #[inline(always)]
    fn visit(&self, node: &T::Node, totals: &mut Totals) -> Step {
        totals.note(self.0, node);
        totals.count += u128::from(self.0.count(node));
        Step::Descend(())
    }

    fn for_one_worker(&self) -> Self {
        Self(self.0)
    }
}

pub(super) struct Finding<'a, T: Find> {
    tree: &'a T,
    found: Mutex<Option<T::Witness>>,
}

impl<'a, T: Find> Finding<'a, T> {
    pub(super) fn new(tree: &'a T) -> Self {
        let found = Mutex::new(None);
        Self { tree, found }
    }

    pub(super) fn into_found(self) -> Option<T::Witness> {
        (self.found.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn keep(&self, witness: T::Witness) -> Step {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        found.get_or_insert(witness);
        Step::Stop
    }
}

impl<T: Find> Search for Finding<'_, T> {
    type Tree = T;
    type Bound = ();

    #[inline(always)]
    fn tree(&self) -> &T {
        self.tree
    }

    #[inline(always)]
    fn visit(&self, node: &T::Node, totals: &mut Totals) -> Step {
        totals.note(self.tree, node);
        match self.tree.solution(node) {
            Some(witness) => self.keep(witness),
            None => Step::Descend(()),
        }
    }

    fn for_one_worker(&self) -> Self {
        Self::new(self.tree)
    }
}

/// One iteration of a deepening search: a [`Finding`] among the nodes that cost at most `limit`.
pub(super) struct Limited<'a, T: Deepen> {
    pub finding: Finding<'a, T>,
    pub limit: u32,
}

impl<T: Deepen> Search for Limited<'_, T> {
    type Tree = T;
    type Bound = ();

    #[inline(always)]
    fn tree(&self) -> &T {
        self.finding.tree
    }

    #[inline(always)]
    fn visit(&self, node: &T::Node, totals: &mut Totals) -> Step {
        let cost = self.tree().cost(node);
        if cost <= self.limit {
            return self.finding.visit(node, totals);
        }
        totals.note(self.tree(), node);
        totals.next_limit = totals.next_limit.min(cost.into());
        Step::Skip
    }

    fn for_one_worker(&self) -> Self {
        let finding = self.finding.for_one_worker();
        Self { finding, ..*self }
    }
}

pub(super) struct Optimising<'a, O: Objective> {
    tree: &'a O::Tree,
    progress: &'a Progress,
    /// The score to beat. Every node reads it, so nothing that is often written may lie beside it.
    best: CachePadded<AtomicI64>,
    /// The best solution that this search has met.
    found: Mutex<Option<(i64, O::Witness)>>,
    /// The search stops at a score this high.
    enough: i64,
}

impl<'a, O: Objective> Optimising<'a, O> {
    pub(super) fn new(tree: &'a O::Tree, context: &'a Context, to_beat: i64, enough: i64) -> Self {
        Self {
            tree,
            progress: context.progress(),
            best: CachePadded::new(AtomicI64::new(to_beat)),
            found: Mutex::new(None),
            enough,
        }
    }

    pub(super) fn into_found(self) -> Option<(i64, O::Witness)> {
        (self.found.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether that is enough.
    #[cold]
    fn improve(&self, score: i64, node: &NodeOf<O>) -> bool {
        let witness = O::witness(self.tree, node);
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        // Another worker may have done better since this one looked.
        if self.best.fetch_max(score, Relaxed) < score {
            *found = Some((score, witness));
            self.progress.report_value(O::value_of(score));
        }
        score >= self.enough
    }
}

impl<O: Objective> Search for Optimising<'_, O> {
    type Tree = O::Tree;
    type Bound = i64;

    const IS_SORTED: bool = O::IS_SORTED;

    #[inline(always)]
    fn tree(&self) -> &O::Tree {
        self.tree
    }

    #[inline(always)]
    fn visit(&self, node: &NodeOf<O>, totals: &mut Totals) -> Step<i64> {
        let best = self.best();
        let bound = self.bound(node);
        if bound <= best {
            return match O::IS_SORTED {
                true => Step::SkipSiblings,
                false => Step::Skip,
            };
        }
        totals.note(self.tree, node);
        match O::score(self.tree, node) {
            Some(score) if score > best && self.improve(score, node) => Step::Stop,
            _ => Step::Descend(bound),
        }
    }

    fn for_one_worker(&self) -> Self {
        Self {
            best: CachePadded::new(AtomicI64::new(self.best())),
            found: Mutex::new(None),
            enough: NO_SCORE,
            ..*self
        }
    }

    fn raise_best(&self, score: i64) {
        self.best.fetch_max(score, Relaxed);
    }

    fn hear_of(&self, score: i64) {
        self.progress.report_value(O::value_of(score));
    }

    #[inline(always)]
    fn children_above(&self, node: NodeOf<O>, best: i64) -> impl Iterator<Item = NodeOf<O>> + Send {
        O::children(self.tree, node, best)
    }

    #[inline(always)]
    fn best(&self) -> i64 {
        self.best.load(Relaxed)
    }

    #[inline(always)]
    fn best_value(&self) -> Option<Value> {
        let best = self.best();
        (best != NO_SCORE).then(|| O::value_of(best))
    }

    #[inline(always)]
    fn bound(&self, node: &NodeOf<O>) -> i64 {
        O::bound(self.tree, node)
    }

    #[inline(always)]
    fn cuts_off_siblings(&self, node: &NodeOf<O>, best: i64) -> bool {
        O::IS_SORTED && self.bound(node) <= best
    }

    /// The two extreme scores stand for no bound at all, and for no solution.
    fn value_of(bound: i64) -> Value {
        match (bound, O::GOAL) {
            (i64::MAX, Goal::Maximise) | (NO_SCORE, Goal::Minimise) => f64::INFINITY.into(),
            (i64::MAX | NO_SCORE, _) => f64::NEG_INFINITY.into(),
            _ => O::value_of(bound),
        }
    }
}

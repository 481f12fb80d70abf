//! A search without pruning, which tests what the other searches take on trust.
//!
//! Every strategy believes the tree's bounds, so with a wrong one they all agree on a wrong answer.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use super::mover::Mover;
use super::optimise::{NO_SCORE, Objective};
use super::search::{Optimising, Search};
use super::stack::Pending;
use super::way::serial;
use super::{Deepen, Tree};
use crate::parallel::Pace;
use crate::{Audit, Context, Value};

/// An audit visits as many nodes as take this long at the tree's pace.
const NANOSECONDS: u64 = 100_000_000;
/// It ends sooner if the nodes are far slower than that.
const MOST_TIME: Duration = Duration::from_secs(3);

/// Tests the undo of a tree that has no bounds.
pub(super) fn undo<T: Tree>(tree: &T) -> Result<Audit, String> {
    if T::IS_IN_PLACE {
        Auditor::new(tree).search(T::MAX_DEPTH, &mut |_, _| Ok(()))?;
    }
    Ok(Audit::None)
}

/// Tests that no node costs more than a solution below it. Such a tree seldom ends, so the search
/// goes a little deeper each time.
pub(super) fn costs<T: Deepen<Witness: Debug>>(tree: &T) -> Result<Audit, String> {
    let (mut auditor, mut costs, mut depth) = (Auditor::new(tree), Vec::new(), 1);
    let mut check = |path: &[usize], node: &T::Node| {
        let cost = tree.cost(node);
        costs.truncate(path.len());
        costs.push(cost);
        (tree.solution(node)).map_or(Ok(()), |witness| check_costs(path, &costs, &witness))
    };
    loop {
        let audit = auditor.search(depth, &mut check)?;
        if audit == Audit::Whole || auditor.budget.nodes_left == 0 {
            return Ok(audit);
        }
        depth += 1 + depth / 16;
    }
}

/// Tests the `costs` along the `path` to a solution, whose own is the last.
fn check_costs(path: &[usize], costs: &[u32], witness: &dyn Debug) -> Result<(), String> {
    let cost = costs[path.len()];
    costs.iter().rposition(|&it| it > cost).map_or(Ok(()), |at| {
        Err(format!(
            "the estimate is not admissible: {} costs {}, but a solution below it costs {cost}: {witness:?}",
            name(&path[..at]),
            costs[at]
        ))
    })
}

/// Tests that no solution beats a bound above it, that children are sorted if the tree says so, and
/// that pruning loses nothing.
pub(super) fn bounds<O: Objective<Witness: Debug>>(
    tree: &O::Tree,
    tolerance: f64,
) -> Result<Audit, String> {
    let mut bounds = Bounds {
        value_of: O::value_of,
        tolerance,
        is_sorted: O::IS_SORTED,
        on_path: Vec::new(),
        optimum: NO_SCORE,
    };
    let audit = Auditor::new(tree).search(O::Tree::MAX_DEPTH, &mut |path, node| {
        let witness = || format!("{:?}", O::witness(tree, node));
        bounds.check(path, O::bound(tree, node), O::score(tree, node), &witness)
    })?;
    if audit == Audit::Whole {
        bounds.compare_pruned(&|context| {
            let first = O::first_solution(tree).map_or(NO_SCORE, |(value, _)| O::score_of(value));
            let search = Optimising::<O>::new(tree, context, first, i64::MAX);
            serial(&search, context, Pending::root(tree));
            search.best()
        })?;
    }
    Ok(audit)
}

/// What an audit knows of a tree that optimises, in scores.
struct Bounds {
    value_of: fn(i64) -> Value,
    tolerance: f64,
    is_sorted: bool,
    /// The bounds along the path, and after them that of the node's elder sibling.
    on_path: Vec<i64>,
    optimum: i64,
}

impl Bounds {
    fn beats(&self, score: i64, other: i64) -> bool {
        let value_of = self.value_of;
        score > other && !value_of(score).agrees_with(value_of(other), self.tolerance)
    }

    /// Tests the node at the end of `path`, which has this `bound`, and a `score` if it is a solution.
    fn check(
        &mut self,
        path: &[usize],
        bound: i64,
        score: Option<i64>,
        witness: &dyn Fn() -> String,
    ) -> Result<(), String> {
        let (value_of, elder) = (self.value_of, self.on_path.get(path.len()).copied());
        if let Some(elder) = elder.filter(|&elder| self.is_sorted && self.beats(bound, elder)) {
            return Err(format!(
                "SORTED_BY_BOUND does not hold: {} has the bound {}, which is better than the {} of the child before it",
                name(path),
                value_of(bound),
                value_of(elder)
            ));
        }
        self.on_path.truncate(path.len());
        self.on_path.push(bound);
        let Some(score) = score else {
            return Ok(());
        };
        self.optimum = self.optimum.max(score);
        let Some(at) = self.on_path.iter().rposition(|&it| self.beats(score, it)) else {
            return Ok(());
        };
        Err(format!(
            "the bound is wrong: {} has the bound {}, but {} has the value {}: {}",
            name(&path[..at]),
            value_of(self.on_path[at]),
            if at < path.len() {
                "a solution below it"
            } else {
                "itself"
            },
            value_of(score),
            witness()
        ))
    }

    /// With sound bounds, only what the tree leaves out by itself can lose the optimum. `pruned`
    /// gives the best score of a usual search.
    fn compare_pruned(&self, pruned: &dyn Fn(&Context) -> i64) -> Result<(), String> {
        if self.optimum == NO_SCORE {
            return Ok(());
        }
        let found = pruned(&Context::new(1).map_err(|refusal| refusal.to_string())?);
        match found == NO_SCORE || self.beats(self.optimum, found) {
            false => Ok(()),
            true => Err(format!(
                "the optimum is {}, but `children_above`, `children_beating` or `can_beat` leaves it out",
                (self.value_of)(self.optimum)
            )),
        }
    }
}

/// The nodes and the time that an audit has left.
struct Budget {
    nodes_left: u64,
    deadline: Instant,
}

impl Budget {
    fn new(pace: Pace) -> Self {
        Self {
            nodes_left: pace.nodes_in(NANOSECONDS),
            deadline: Instant::now() + MOST_TIME,
        }
    }

    /// Pays for a node, if anything is left.
    fn spend(&mut self) -> bool {
        let Some(left) = self.nodes_left.checked_sub(1) else {
            return false;
        };
        let is_late = left.is_multiple_of(256) && Instant::now() > self.deadline;
        self.nodes_left = if is_late { 0 } else { left };
        true
    }
}

type Check<'a, N> = dyn FnMut(&[usize], &N) -> Result<(), String> + 'a;

struct Auditor<'a, T> {
    tree: &'a T,
    budget: Budget,
}

impl<'a, T: Tree> Auditor<'a, T> {
    fn new(tree: &'a T) -> Self {
        let budget = Budget::new(T::PACE);
        Self { tree, budget }
    }

    /// Shows `check` every node down to `depth`, with its path, in depth-first order.
    fn search(&mut self, depth: usize, check: &mut Check<'_, T::Node>) -> Result<Audit, String> {
        let (tree, mut audit) = (self.tree, Audit::Whole);
        let (mut node, mut path, mut frames) = (tree.root(), Vec::new(), Vec::new());
        while self.budget.spend() {
            check(&path, &node)?;
            if let Some(number) = tree.mover().faulty_undo(&node) {
                return Err(format!(
                    "`undo` does not restore the state: it differs after move {number} of {}",
                    name(&path)
                ));
            }
            let mut children = tree.children(node).enumerate();
            if path.len() < depth {
                frames.push(children);
            } else if children.next().is_some() {
                audit = Audit::Part;
            }
            node = loop {
                let Some(siblings) = frames.last_mut() else {
                    return Ok(audit);
                };
                if let Some((number, child)) = siblings.next() {
                    path.truncate(frames.len() - 1);
                    path.push(number);
                    break child;
                }
                frames.pop();
            };
        }
        Ok(Audit::Part)
    }
}

/// The node that these child numbers lead to, as in `the node root/0/2`.
fn name(path: &[usize]) -> String {
    let steps = String::from_iter(path.iter().map(|child| format!("/{child}")));
    format!("the node root{steps}")
}

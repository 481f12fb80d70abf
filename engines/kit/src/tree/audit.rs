//! A search without pruning, which tests what the other searches take on trust.
//!
//! Every strategy believes the tree's bounds, so with a wrong one they all agree on a wrong answer.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use super::in_place::Mover;
use super::optimise::{NO_SCORE, Objective};
use super::strategy::Method;
use super::{Deepen, Strategy, Tree};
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
        let Some(witness) = tree.solution(node) else {
            return Ok(());
        };
        costs.iter().rposition(|&it| it > cost).map_or(Ok(()), |at| {
            Err(format!(
                "the estimate is not admissible: {} costs {}, but a solution below it costs {cost}: {witness:?}",
                name(&path[..at]),
                costs[at]
            ))
        })
    };
    loop {
        let audit = auditor.search(depth, &mut check)?;
        if audit == Audit::Whole || auditor.nodes_left == 0 {
            return Ok(audit);
        }
        depth += 1 + depth / 16;
    }
}

/// Tests that no solution beats a bound above it, that children are sorted if the tree says so, and
/// that pruning loses nothing.
pub(super) fn bounds<O: Objective<Witness: Debug>>(
    tree: &O::Tree,
    tolerance: f64,
) -> Result<Audit, String> {
    let beats = |a, b| a > b && !O::value_of(a).agrees_with(O::value_of(b), tolerance);
    // The bounds along the path, and after them that of the node's elder sibling.
    let (mut bounds, mut optimum) = (Vec::new(), NO_SCORE);
    let audit = Auditor::new(tree).search(O::Tree::MAX_DEPTH, &mut |path, node| {
        let (bound, elder) = (O::bound(tree, node), bounds.get(path.len()).copied());
        if let Some(elder) = elder.filter(|&elder| O::IS_SORTED && beats(bound, elder)) {
            return Err(format!(
                "SORTED_BY_BOUND does not hold: {} has the bound {}, which is better than the {} of the child before it",
                name(path),
                O::value_of(bound),
                O::value_of(elder)
            ));
        }
        bounds.truncate(path.len());
        bounds.push(bound);
        let Some(score) = O::score(tree, node) else {
            return Ok(());
        };
        optimum = optimum.max(score);
        bounds.iter().rposition(|&it| beats(score, it)).map_or(Ok(()), |at| {
            Err(format!(
                "the bound is wrong: {} has the bound {}, but {} has the value {}: {:?}",
                name(&path[..at]),
                O::value_of(bounds[at]),
                if at < path.len() { "a solution below it" } else { "itself" },
                O::value_of(score),
                O::witness(tree, node)
            ))
        })
    })?;
    if audit == Audit::Whole && optimum != NO_SCORE {
        compare_pruned::<O>(tree, O::value_of(optimum), tolerance)?;
    }
    Ok(audit)
}

/// With sound bounds, only what the tree leaves out by itself can lose the `optimum`.
fn compare_pruned<O: Objective>(
    tree: &O::Tree,
    optimum: Value,
    tolerance: f64,
) -> Result<(), String> {
    let context = Context::new(1).map_err(|refusal| refusal.to_string())?;
    let pruned = Method::Strategy(Strategy::Serial).optimise::<O>(tree, None, &context, drop);
    let is_found =
        |found| !O::GOAL.prefers(optimum, found) || optimum.agrees_with(found, tolerance);
    match pruned.is_ok_and(|outcome| is_found(outcome.value())) {
        true => Ok(()),
        false => Err(format!(
            "the optimum is {optimum}, but `children_above`, `children_beating` or `can_beat` leaves it out"
        )),
    }
}

type Check<'a, N> = dyn FnMut(&[usize], &N) -> Result<(), String> + 'a;

struct Auditor<'a, T> {
    tree: &'a T,
    nodes_left: u64,
    deadline: Instant,
}

impl<'a, T: Tree> Auditor<'a, T> {
    fn new(tree: &'a T) -> Self {
        Self {
            tree,
            nodes_left: T::PACE.nodes_in(NANOSECONDS),
            deadline: Instant::now() + MOST_TIME,
        }
    }

    /// Shows `check` every node down to `depth`, with its path, in depth-first order.
    fn search(&mut self, depth: usize, check: &mut Check<'_, T::Node>) -> Result<Audit, String> {
        let (tree, mut audit) = (self.tree, Audit::Whole);
        let (mut node, mut path, mut frames) = (tree.root(), Vec::new(), Vec::new());
        while self.nodes_left > 0 {
            self.nodes_left -= 1;
            if self.nodes_left.is_multiple_of(256) && Instant::now() > self.deadline {
                self.nodes_left = 0;
            }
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

//! The search for each goal, around a [`Way`] to search the tree.

use super::effort::Effort;
use super::optimise::{NO_SCORE, Objective};
use super::root_split;
use super::search::{Counting, Finding, Limited, Optimising};
use super::stack::Pending;
use super::way::{Way, serial};
use super::{Count, Deepen, Find};
use crate::parallel::tasks;
use crate::{Cancelled, Context, Outcome, Progress, Refusal, Value};

/// Where a search that optimises starts from.
pub(super) struct Start<W> {
    pub to_beat: i64,
    /// A score that is at least that, and its witness.
    pub solution: (i64, W),
}

pub(super) fn count<T: Count>(
    way: impl Way,
    tree: &T,
    context: &Context,
) -> Result<Outcome<()>, Cancelled> {
    let search = Counting(tree);
    let depth = match way.split_depth() {
        Some(depth) => depth,
        None if context.ledger().is_some() => T::SPLIT_DEPTH,
        None => {
            let effort = way.run(&search, context, Pending::root(tree))?;
            let count = effort.totals.tally().count;
            return Ok(effort.outcome(count, ()));
        }
    };
    let frontier = root_split::cut(tree, context, depth)?;
    let mut effort = Effort::none();
    let tally = if way.split_depth().is_some() {
        effort.count("tasks", frontier.tasks());
        let subtree = |_: &mut (), root: &Pending<T::Node>| {
            let part = serial(&search, context, root.clone()).totals;
            // `tasks` reports the nodes of those that are finished.
            let is_whole = context.cancel().check();
            is_whole.inspect_err(|_| context.progress().report_nodes(part.nodes))?;
            Ok(part.tally())
        };
        frontier.count(context, || (), subtree)?
    } else {
        let mut subtree = |root: &Pending<T::Node>| {
            let part = way.run(&search, context, root.clone())?;
            effort += &part;
            Ok(part.totals.tally())
        };
        let task = |index| frontier.run(index, &mut subtree);
        tasks::count_in_turn(context, frontier.tasks(), task)?
    };
    effort.totals.nodes = tally.nodes;
    Ok(effort.outcome(tally.count, ()))
}

pub(super) fn find<T: Find>(
    way: impl Way,
    tree: &T,
    context: &Context,
) -> Result<Outcome<Option<T::Witness>>, Cancelled> {
    let search = Finding::new(tree);
    let effort = way.run(&search, context, Pending::root(tree))?;
    let found = search.into_found();
    Ok(effort.outcome(u32::from(found.is_some()), found))
}

pub(super) fn deepen<T: Deepen>(
    way: impl Way,
    tree: &T,
    context: &Context,
) -> Result<Outcome<T::Witness>, Cancelled> {
    let root = tree.root();
    let (mut limit, mut effort) = (tree.cost(&root), Effort::none());
    loop {
        announce_limit(limit, context);
        let finding = Finding::new(tree);
        let search = Limited { finding, limit };
        let iteration = way.run(&search, context, Pending::root(tree))?;
        effort += &iteration;
        if let Some(witness) = search.finding.into_found() {
            return Ok(effort.outcome(limit, witness));
        }
        // The next iteration visits the root again, but it counts only once.
        let again = u64::from(tree.adds_to_node_count(&root));
        effort.totals.nodes = effort.totals.nodes.saturating_sub(again);
        limit = u32::try_from(iteration.totals.next_limit).map_err(|_| no_solution(context))?;
    }
}

/// If the search is stopped, `keep` gets the best solution.
#[inline(never)]
pub(super) fn optimise<O: Objective>(
    way: impl Way,
    tree: &O::Tree,
    start: Option<Start<O::Witness>>,
    context: &Context,
    keep: fn(&Progress, Value, O::Witness),
) -> Result<Outcome<O::Witness>, Cancelled> {
    let first = O::first_solution(tree).map(|(value, witness)| (O::score_of(value), witness));
    let to_beat = (first.iter().map(|(score, _)| *score))
        .chain(start.iter().map(|start| start.to_beat))
        .fold(NO_SCORE, i64::max);
    let known = better(first, start.map(|start| start.solution));
    if let Some((score, _)) = known {
        context.progress().report_value(O::value_of(score));
    }
    let search = Optimising::<O>::new(tree, context, to_beat, i64::MAX);
    let effort = way.optimise(&search, context);
    let best = better(known, search.into_found());
    let best = best.map(|(score, witness)| (O::value_of(score), witness));
    let Ok(effort) = effort else {
        if let Some((value, witness)) = best {
            keep(context.progress(), value, witness);
        }
        return Err(Cancelled);
    };
    let (value, witness) = best.ok_or_else(|| no_solution(context))?;
    Ok(effort.outcome(value, witness))
}

fn announce_limit(limit: u32, context: &Context) {
    context.progress().set_status(format!("cost {limit}"));
    context.progress().report_bound(limit);
}

/// The solution with the higher score, or on a tie the second.
fn better<W>(first: Option<(i64, W)>, second: Option<(i64, W)>) -> Option<(i64, W)> {
    first
        .into_iter()
        .chain(second)
        .max_by_key(|(score, _)| *score)
}

fn no_solution(context: &Context) -> Cancelled {
    context.abandon(Refusal::new("the tree has no solution"))
}

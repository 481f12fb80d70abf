//! The ways to search a tree, applied to each goal.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::effort::Effort;
use super::optimise::{Maximum, NO_SCORE, Objective, Optimum};
use super::ordered::{self, Order};
use super::search::{Counting, Finding, Limited, Node, Optimising, Search};
use super::stack::Pending;
use super::{Count, Deepen, Find, Maximise, Optimise, Scheduler, Tree};
use super::{distributed, fork_join, root_split, scheduler, stealing, walk};
use crate::parallel::tasks;
use crate::{Cancelled, Context, Outcome, Parameters, Refusal, Value};

/// A way to search a tree. On one thread, all visit the same nodes in the same order.
///
/// Each method returns [`Cancelled`] if the context is, and [abandons](Context::abandon) the search
/// of a tree that is deeper than its [`MAX_DEPTH`](super::Tree::MAX_DEPTH).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Depth first, on the calling thread.
    Serial,
    /// Each subtree at this depth is a task for one worker.
    RootSplit(usize),
    /// rayon's own recursion. It cannot be simulated, and it shares nothing that lies deeper than
    /// its recursion reaches: some thousands of levels, and fewer on more than 64 threads.
    ForkJoin,
    /// An idle worker takes unexplored siblings from a busy one. It runs in a
    /// [`cluster`](crate::cluster) too.
    Stealing,
}

impl Strategy {
    /// Adds up the tree's counts. Under a [`Ledger`](crate::Ledger) every strategy divides the tree
    /// into the numbered tasks of `root-split`.
    pub fn count<T: Count>(self, tree: &T, context: &Context) -> Result<Outcome<()>, Cancelled> {
        Method::Strategy(self).count(tree, context)
    }

    /// Searches until a solution is found. The answer is 1 if one is, and otherwise 0.
    pub fn find<T: Find>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<Option<T::Witness>>, Cancelled> {
        Method::Strategy(self).find(tree, context)
    }

    /// Finds a cheapest solution, by iterative deepening. The search is abandoned if there is none.
    pub fn deepen<T: Deepen>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        Method::Strategy(self).deepen(tree, context)
    }

    /// Finds the best value. The search is abandoned if no node has one.
    pub fn optimise<T: Optimise>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        let keep = |(value, witness)| context.progress().report_best(value, witness);
        Method::Strategy(self).optimise::<Optimum<T>>(tree, None, context, keep)
    }

    /// Finds the greatest value. The search is abandoned if no node has one. A stopped search keeps
    /// its best solution only under [`optimise`](Self::optimise), or in the engines of a tree.
    pub fn maximise<T: Maximise>(
        self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        Method::Strategy(self).optimise::<Maximum<T>>(tree, None, context, drop)
    }

    /// Finds the greatest value, starting from a known one with its witness.
    pub fn maximise_from<T: Maximise>(
        self,
        tree: &T,
        known: (i64, T::Witness),
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        let start = Start {
            to_beat: known.0,
            solution: known,
        };
        Method::Strategy(self).optimise::<Maximum<T>>(tree, Some(start), context, drop)
    }
}

/// How an engine searches its tree.
#[derive(Clone)]
pub(super) enum Method {
    Strategy(Strategy),
    /// With so many bytes for the open nodes. Only a tree that optimises has such an engine.
    Ordered(Order, usize),
    Scheduled(Arc<dyn Scheduler>, Parameters),
}

/// Where a search that optimises starts from.
pub(super) struct Start<W> {
    pub to_beat: i64,
    /// A score that is at least that, and its witness.
    pub solution: (i64, W),
}

impl Method {
    pub(super) fn count<T: Count>(
        &self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<()>, Cancelled> {
        let search = Counting(tree);
        let depth = match self {
            Self::Strategy(Strategy::RootSplit(depth)) => *depth,
            _ if context.ledger().is_some() => T::SPLIT_DEPTH,
            _ => {
                let effort = self.run(&search, context, Pending::root(tree))?;
                return Ok(effort.outcome(effort.totals.tally().count, ()));
            }
        };
        let frontier = root_split::cut(tree, context, depth)?;
        let mut effort = Effort::none();
        let tally = if let Self::Strategy(Strategy::RootSplit(_)) = self {
            effort.counters.insert("tasks", frontier.tasks());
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
                let part = self.run(&search, context, root.clone())?;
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
        &self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<Option<T::Witness>>, Cancelled> {
        let search = Finding::new(tree);
        let effort = self.run(&search, context, Pending::root(tree))?;
        let found = search.into_found();
        Ok(effort.outcome(u32::from(found.is_some()), found))
    }

    pub(super) fn deepen<T: Deepen>(
        &self,
        tree: &T,
        context: &Context,
    ) -> Result<Outcome<T::Witness>, Cancelled> {
        let root = tree.root();
        let (mut limit, mut effort) = (tree.cost(&root), Effort::none());
        loop {
            context.progress().set_status(format!("cost {limit}"));
            context.progress().report_bound(limit);
            let finding = Finding::new(tree);
            let search = Limited { finding, limit };
            let iteration = self.run(&search, context, Pending::root(tree))?;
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
    pub(super) fn optimise<O: Objective>(
        &self,
        tree: &O::Tree,
        start: Option<Start<O::Witness>>,
        context: &Context,
        keep: impl FnOnce((Value, O::Witness)),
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
        let effort = match *self {
            Self::Ordered(order, bytes) => {
                ended(ordered::run(&search, context, order, bytes), context)
            }
            _ => self.run(&search, context, Pending::root(tree)),
        };
        let best = better(known, search.into_found());
        let best = best.map(|(score, witness)| (O::value_of(score), witness));
        let Ok(effort) = effort else {
            best.map(keep);
            return Err(Cancelled);
        };
        let (value, witness) = best.ok_or_else(|| no_solution(context))?;
        Ok(effort.outcome(value, witness))
    }

    /// Finds any solution whose score is at least `score`, to start from.
    pub(super) fn reach<O: Objective>(
        tree: &O::Tree,
        score: i64,
        context: &Context,
    ) -> Result<Option<Start<O::Witness>>, Cancelled> {
        let first = O::first_solution(tree).map(|(value, witness)| (O::score_of(value), witness));
        let mut solution = first.filter(|(first, _)| *first >= score);
        if solution.is_none() {
            let search = Optimising::<O>::new(tree, context, score.saturating_sub(1), score);
            Self::Strategy(Strategy::Stealing).run(&search, context, Pending::root(tree))?;
            solution = search.into_found();
        }
        Ok(solution.map(|solution| Start {
            to_beat: score,
            solution,
        }))
    }

    fn run<S: Search>(
        &self,
        search: &S,
        context: &Context,
        top: Pending<Node<S>>,
    ) -> Result<Effort, Cancelled> {
        let effort = match self {
            Self::Strategy(Strategy::Serial) => serial(search, context, top),
            Self::Strategy(Strategy::RootSplit(depth)) => {
                root_split::run(search, context, top, *depth)
            }
            Self::Strategy(Strategy::ForkJoin) => fork_join::run(search, context, top),
            Self::Strategy(Strategy::Stealing)
                if context.cluster().is_some() && context.ledger().is_none() =>
            {
                return distributed::run(search, context);
            }
            Self::Strategy(Strategy::Stealing) if !S::Tree::IS_IN_PLACE => {
                return stealing::run(search, context, top);
            }
            Self::Strategy(Strategy::Stealing) => {
                scheduler::run(search, context, top, true, &|search, root| {
                    stealing::schedule(search, root, context);
                    Ok(())
                })
            }
            Self::Scheduled(own, parameters) => {
                scheduler::run(search, context, top, true, &|search, root| {
                    own.run(search, root, parameters, context)
                })
            }
            Self::Ordered(..) => unreachable!("only a tree that optimises is searched in order"),
        };
        ended(effort, context)
    }
}

/// Searches one subtree on the calling thread, and reports no nodes.
fn serial<S: Search>(search: &S, context: &Context, top: Pending<Node<S>>) -> Effort {
    if !S::Tree::IS_IN_PLACE {
        let totals = walk::serial(search, context, top, &AtomicBool::new(false));
        return Effort::new(&[totals], &[]);
    }
    let effort = scheduler::run(search, context, top, false, &|search, root| {
        let mut walker = search.walker();
        walker.start(root);
        walker.advance(u64::MAX);
        Ok(())
    });
    Effort::new(&[effort.totals], &[])
}

/// The `effort`, unless the search was cancelled.
fn ended(effort: Effort, context: &Context) -> Result<Effort, Cancelled> {
    context.progress().report_nodes(effort.totals.nodes);
    context.cancel().check().map(|()| effort)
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

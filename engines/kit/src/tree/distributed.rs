//! `stealing` in a [cluster](crate::cluster). Work and solutions travel as paths, so the tree's nodes
//! and witnesses need no way to be written down.
//!
//! Each worker has a [`Cursor`], which knows its path. For copied nodes the plain [`walk`] is faster,
//! so that searches each subtree, and the cursor follows it only when a path is wanted.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Tree;
use super::cursor::{Cursor, Pause};
use super::effort::Effort;
use super::in_place::Mover;
use super::piece::Path;
use super::search::{Node, Search, Totals};
use super::stack::Pending;
use super::walk::{Alone, Guide, Poll, walk};
use crate::cluster::{self, Portable, Worker};
use crate::parallel::Pace;
use crate::{Answer, Cancelled, Claim, Context};

/// A worker looks for thieves and for a better score this often.
const LOOK_NANOSECONDS: u64 = 2_000;

/// Searches the whole tree, and then shows `search` the best solution, wherever that was found.
pub(super) fn run<S: Search>(search: &S, context: &Context) -> Result<Effort, Cancelled> {
    let top = Pending::root(search.tree());
    let (floor, claim) = (search.best(), search.claim(context, &top.node));
    let (effort, solution) = share(
        context,
        S::Tree::PACE,
        floor,
        claim,
        &|worker| {
            let own = search.for_one_worker();
            let mut cursor = Cursor::new(&own, context, own.tree().mover(), top.clone());
            while let Some(Path(levels)) = worker.next_work(cursor.totals.nodes) {
                context.spend_overhead(cursor.start(&levels));
                while advance(&own, context, &mut cursor, worker) {}
                cursor.rest();
                hand_in(&mut cursor.totals, worker);
            }
        },
        &|score| search.hear_of(score),
    );
    if let Some(Path(levels)) = solution {
        let mut cursor = Cursor::new(search, context, search.tree().mover(), top);
        cursor.start(&levels);
        cursor.step();
    }
    effort
}

/// The part of [`run`] that is the same for every tree. It also gives the best solution's path.
fn share(
    context: &Context,
    pace: Pace,
    floor: i64,
    claim: Claim,
    body: &(dyn Fn(&mut Worker<'_, Path>) + Sync),
    report: &(dyn Fn(i64) + Sync),
) -> (Result<Effort, Cancelled>, Option<Path>) {
    // A search that is stopped gives no result, but its best solution is still wanted.
    let best = Mutex::new(None);
    let keep = |score: i64, path: &[u32]| {
        let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.as_ref().is_none_or(|&(kept, _)| score > kept) {
            *best = Some((score, path.to_vec()));
            report(score);
        }
    };
    let search = cluster::Search::new(pace, Path(Vec::new())).beating(floor, claim, &keep);
    let found = search.run(context, body);
    let kept = best.into_inner().unwrap_or_else(PoisonError::into_inner);
    let best = found.as_ref().map_or(kept, |found| found.best.clone());
    let effort = found.map(|found| {
        let totals = Totals {
            nodes: found.nodes,
            count: found.count as u128,
            next_limit: found.cut_off.map_or(Totals::NONE.next_limit, u64::from),
        };
        Effort::new(&[totals], &found.counters.named())
    });
    (effort, best.map(|(_, words)| Path::read(&words)))
}

/// Searches until the worker is needed, and sees to that. Returns whether it goes on with its piece.
fn advance<S: Search, M: Mover<Node<S>>>(
    search: &S,
    context: &Context,
    cursor: &mut Cursor<'_, S, M>,
    worker: &mut Worker<'_, Path>,
) -> bool {
    let mut lookout = Lookout::new(worker, S::Tree::PACE);
    search.raise_best(lookout.best);
    let pause = match S::Tree::IS_IN_PLACE || cursor.is_at_top() {
        true => step_by_step(cursor, &mut lookout),
        false => by_subtrees(search, context, cursor, &mut lookout),
    };
    match pause {
        Pause::Done => false,
        Pause::Over if context.cancel().is_halted() => false,
        Pause::Over => {
            let mut path = Vec::new();
            Path(cursor.path_to_last()).write(&mut path);
            if !S::HAS_BOUNDS {
                worker.improve(0, path);
                worker.stop_all();
                return false;
            }
            worker.improve(search.best(), path);
            cursor.enter_last(search.best()) == Pause::Open
        }
        Pause::Open => {
            // Work that leaves may wait long to be taken up, so its claim must be tight already.
            if S::HAS_BOUNDS {
                worker.claim().update(true, || {
                    let open = cursor.open_work()?;
                    Some(S::value_of(cursor.bound_of(&open)))
                });
            }
            let goes_on = worker.attend(cursor.totals.nodes, || cursor.split().map(Path));
            if !goes_on {
                worker.leave(|| Vec::from_iter(cursor.open_work().map(Path)));
            }
            goes_on
        }
    }
}

/// Lets the cursor itself search. In a tree of copied nodes, it visits only the top.
fn step_by_step<S: Search, M: Mover<Node<S>>>(
    cursor: &mut Cursor<'_, S, M>,
    lookout: &mut Lookout<'_, '_>,
) -> Pause {
    let mut pause = cursor.step();
    while S::Tree::IS_IN_PLACE
        && pause == Pause::Open
        && let Some(until) = lookout.next_look(cursor.totals.nodes)
    {
        pause = cursor.run(until);
    }
    pause
}

/// Walks the subtree of each of the cursor's open children. The score to beat is the worker's own,
/// and stays the same meanwhile, so the cursor can make the same children again to follow the walk.
fn by_subtrees<S: Search, M: Mover<Node<S>>>(
    search: &S,
    context: &Context,
    cursor: &mut Cursor<'_, S, M>,
    lookout: &mut Lookout<'_, '_>,
) -> Pause {
    let (best, is_solved) = (search.best(), AtomicBool::new(false));
    let first_look = cursor.totals.nodes + 1;
    let mut poll = Alone::new::<S::Tree>(context, &is_solved).guided(lookout, first_look, best);
    while let Some(child) = cursor.next_child() {
        let (claim, totals) = (&mut Claim::default(), &mut cursor.totals);
        if !walk(search, context, vec![child], claim, totals, &mut poll) {
            let has_failed =
                context.cancel().is_halted() || !cursor.follow(best, &poll.into_trail());
            return match has_failed || is_solved.load(Relaxed) {
                true => Pause::Over,
                false => Pause::Open,
            };
        }
        let nodes = cursor.totals.nodes;
        if Poll::<Node<S>>::is_due(&poll, nodes) && !poll.goes_on(nodes) {
            return Pause::Open;
        }
    }
    Pause::Done
}

/// Passes on what a worker has added up in one piece of work.
fn hand_in(totals: &mut Totals, worker: &mut Worker<'_, Path>) {
    worker.add(std::mem::take(&mut totals.count) as Answer);
    if let Ok(cost) = u32::try_from(totals.next_limit) {
        worker.cut_off(cost);
    }
}

/// Watches for a thief, a pause or a better score.
struct Lookout<'w, 'a> {
    worker: &'w mut Worker<'a, Path>,
    /// The machine's score to beat, when the watch began.
    best: i64,
    interval: u64,
}

impl<'w, 'a> Lookout<'w, 'a> {
    fn new(worker: &'w mut Worker<'a, Path>, pace: Pace) -> Self {
        Self {
            best: worker.best().load(Relaxed),
            worker,
            interval: pace.nodes_in(LOOK_NANOSECONDS),
        }
    }
}

impl Guide for Lookout<'_, '_> {
    fn next_look(&mut self, nodes: u64) -> Option<u64> {
        let due = self.worker.poll(nodes)?;
        (self.worker.best().load(Relaxed) == self.best)
            .then(|| due.clamp(nodes + 1, nodes + self.interval))
    }
}

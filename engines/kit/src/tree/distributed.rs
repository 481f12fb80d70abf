//! `stealing` in a [cluster](crate::cluster). Work and solutions travel as paths, so the tree's nodes
//! and witnesses need no way to be written down.
//!
//! Each worker has a [`Cursor`], which knows its path. For copied nodes the plain [`walk`](super::walk) is faster,
//! so that searches each subtree, and the cursor follows it only when a path is wanted.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Tree;
use super::cursor::{Cursor, Pause};
use super::effort::Effort;
use super::piece::Path;
use super::poll::{Alone, Guide, LOOK_NANOSECONDS};
use super::search::{Search, Totals};
use super::stack::Pending;
use super::typed_cursor::TypedCursor;
use crate::cluster::{self, Portable, Worker};
use crate::parallel::Pace;
use crate::{Answer, Cancelled, Claim, Context};

/// Searches the whole tree, and then shows `search` the best solution, wherever that was found.
pub(super) fn run<S: Search>(search: &S, context: &Context) -> Result<Effort, Cancelled> {
    let top = Pending::root(search.tree());
    let (floor, claim) = (search.best(), search.claim(context, &top.node));
    let facts = Facts {
        context,
        pace: S::Tree::PACE,
        is_in_place: S::Tree::IS_IN_PLACE,
        has_bounds: S::HAS_BOUNDS,
    };
    let with_cursor = |is_shared: bool, work: &mut dyn FnMut(&mut dyn Cursor)| {
        let own = search.for_one_worker();
        let search = if is_shared { search } else { &own };
        let mover = search.tree().mover();
        work(&mut TypedCursor::new(search, context, mover, top.clone()));
    };
    share(facts, floor, claim, &with_cursor, &|score| {
        search.hear_of(score)
    })
}

/// What the workers need to know of the search, besides its cursors.
#[derive(Clone, Copy)]
struct Facts<'a> {
    context: &'a Context,
    pace: Pace,
    is_in_place: bool,
    has_bounds: bool,
}

/// Lends out a new cursor. It belongs to the shared search if the flag is set, and otherwise to one
/// that is [for one worker](Search::for_one_worker).
type WithCursor<'a> = dyn Fn(bool, &mut dyn FnMut(&mut dyn Cursor)) + Sync + 'a;

/// The part of [`run`] that is the same for every tree.
fn share(
    facts: Facts<'_>,
    floor: i64,
    claim: Claim,
    with_cursor: &WithCursor<'_>,
    report: &(dyn Fn(i64) + Sync),
) -> Result<Effort, Cancelled> {
    // A search that is stopped gives no result, but its best solution is still wanted.
    let best = Mutex::new(None);
    let keep = |score: i64, path: &[u32]| {
        let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.as_ref().is_none_or(|&(kept, _)| score > kept) {
            *best = Some((score, path.to_vec()));
            report(score);
        }
    };
    let search = cluster::Search::new(facts.pace, Path(Vec::new())).beating(floor, claim, &keep);
    let found = search.run(facts.context, |worker| {
        with_cursor(false, &mut |cursor| work(facts, cursor, worker));
    });
    let kept = best.into_inner().unwrap_or_else(PoisonError::into_inner);
    let best = found.as_ref().map_or(kept, |found| found.best.clone());
    if let Some((_, words)) = best {
        with_cursor(true, &mut |cursor| {
            cursor.start(&Path::read(&words).0);
            cursor.run(0);
        });
    }
    found.map(|found| {
        let totals = Totals {
            nodes: found.nodes,
            count: found.count as u128,
            next_limit: found.cut_off.map_or(Totals::NONE.next_limit, u64::from),
        };
        Effort::new(&[totals], &found.counters.named())
    })
}

/// Searches each piece that the worker gets.
fn work(facts: Facts<'_>, cursor: &mut dyn Cursor, worker: &mut Worker<'_, Path>) {
    while let Some(Path(levels)) = worker.next_work(cursor.nodes()) {
        facts.context.spend_overhead(cursor.start(&levels));
        while advance(facts, cursor, worker) {}
        cursor.rest();
        hand_in(cursor.totals(), worker);
    }
}

/// Searches until the worker is needed, and sees to that. Returns whether it goes on with its piece.
fn advance(facts: Facts<'_>, cursor: &mut dyn Cursor, worker: &mut Worker<'_, Path>) -> bool {
    let mut lookout = Lookout::new(worker, facts.pace);
    cursor.raise_best(lookout.best);
    let pause = if facts.is_in_place {
        step_by_step(cursor, &mut lookout)
    } else if cursor.is_at_top() {
        cursor.run(0)
    } else {
        by_subtrees(facts, cursor, &mut lookout)
    };
    match pause {
        Pause::Done => false,
        Pause::Over if facts.context.cancel().is_halted() => false,
        Pause::Over => {
            let mut path = Vec::new();
            Path(cursor.path_to_last()).write(&mut path);
            if !facts.has_bounds {
                worker.improve(0, path);
                worker.stop_all();
                return false;
            }
            worker.improve(cursor.best(), path);
            cursor.enter_last(cursor.best(), None) == Pause::Open
        }
        Pause::Open => {
            // Work that leaves may wait long to be taken up, so its claim must be tight already.
            worker.claim().update(true, || cursor.open_bound());
            let goes_on = worker.attend(cursor.nodes(), || cursor.split().map(Path));
            if !goes_on {
                worker.leave(|| Vec::from_iter(cursor.open_work().map(Path)));
            }
            goes_on
        }
    }
}

/// Lets the cursor itself search.
fn step_by_step(cursor: &mut dyn Cursor, lookout: &mut Lookout<'_, '_>) -> Pause {
    let mut pause = cursor.run(0);
    while pause == Pause::Open
        && let Some(until) = lookout.next_look(cursor.nodes())
    {
        pause = cursor.run(until);
    }
    pause
}

/// Walks the subtree of each of the cursor's open children. The score to beat is the worker's own,
/// and stays the same meanwhile, so the cursor can make the same children again to follow the walk.
fn by_subtrees(facts: Facts<'_>, cursor: &mut dyn Cursor, lookout: &mut Lookout<'_, '_>) -> Pause {
    let (context, best, is_solved) = (facts.context, cursor.best(), AtomicBool::new(false));
    let first_look = cursor.nodes() + 1;
    let mut poll = Alone::new(context, facts.pace, &is_solved).guided(lookout, first_look, best);
    while let Some(is_finished) = cursor.walk_next_child(&mut poll) {
        if !is_finished {
            let follow = |open| cursor.enter_last(best, Some(open)) == Pause::Open;
            let has_failed =
                context.cancel().is_halted() || !poll.into_trail().into_iter().all(follow);
            return match has_failed || is_solved.load(Relaxed) {
                true => Pause::Over,
                false => Pause::Open,
            };
        }
        let nodes = cursor.nodes();
        if poll.is_due(nodes) && !poll.goes_on(nodes) {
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

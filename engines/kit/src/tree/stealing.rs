//! `stealing`: an idle worker takes unexplored siblings from a busy one.

use std::sync::atomic::AtomicU64;

use super::effort::Effort;
use super::poll::{Gift, LOOK_NANOSECONDS, Poll};
use super::search::{Node, Search, Totals};
use super::stack::Pending;
use super::walk::walk;
use super::{Piece, SharedSearch, Tree};
use crate::parallel::steal::{self, Worker};
use crate::{Cancelled, Context};

/// For a tree of copied nodes, which pass to the thief as they are.
pub(super) fn run<S: Search>(
    search: &S,
    context: &Context,
    top: Pending<Node<S>>,
) -> Result<Effort, Cancelled> {
    let claim = search.claim(context, &top.node);
    let shared = steal::search(context, S::Tree::PACE, (vec![top], claim), |worker| {
        let mut totals = Totals::NONE;
        while let Some((work, mut claim)) = worker.next_work(totals.nodes) {
            if walk(search, context, work, &mut claim, &mut totals, worker) {
                claim.finish();
            }
        }
        totals
    })?;
    Ok(Effort::of_stealing(shared))
}

/// For a tree that is changed in place, whose thief gets a path. Walkers report their own nodes, so
/// `steal` is told of none.
pub(super) fn schedule(search: &dyn SharedSearch, root: Piece, context: &Context) {
    let nodes = search.pace().nodes_in(LOOK_NANOSECONDS);
    let shared = steal::search(context, search.pace(), root, |worker| {
        let mut walker = search.walker();
        while let Some(piece) = worker.next_work(0) {
            walker.start(piece);
            while walker.advance(nodes) {
                if worker.is_due(0) {
                    worker.attend(0, || walker.split());
                }
            }
            if search.is_over() {
                worker.stop_all();
            }
        }
    });
    if let Ok(shared) = shared {
        search.count("steals", shared.counters.steals);
        search.count("failed_steals", shared.counters.failed_steals);
    }
}

impl<N> Poll<N> for Worker<'_, Gift<N>> {
    fn alarm(&self) -> &AtomicU64 {
        self.member.alarm()
    }

    fn attend(&mut self, nodes: u64, split: &mut dyn FnMut() -> Option<Gift<N>>) -> bool {
        Worker::attend(self, nodes, split)
    }

    fn stop_all(&self) {
        Worker::stop_all(self);
    }
}

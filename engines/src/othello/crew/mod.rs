//! The loop over a node's younger brothers, alone or by Young Brothers Wait.
//!
//! A search tries its eldest child first. If that gives no cut-off, the rest will most likely all be
//! needed, so a deep enough node becomes a split point. Its owner and any idle workers take the
//! brothers in order from one cursor, each under the best bound so far. A cut-off cancels everyone
//! below it, along the chain of split points. An owner that runs out of brothers helps its own
//! helpers, and only those, so that it is free the moment that they finish.

mod best;
mod offers;
mod split;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use best::Best;
use offers::Offers;
use split::Split;

use super::stop::Stop;
use crate::{Cancelled, Context};

/// One worker's part in a principal variation search.
pub(crate) trait Searcher: Sized {
    /// All that any worker needs to search one child.
    type Child: Copy + Send + Sync;
    type Move: Copy + Send;

    fn seat(&mut self) -> &mut Seat<Self::Child, Self::Move>;

    fn nodes(&self) -> u64;

    /// Searches `child`, with the window and the value seen from its parent.
    fn try_child(
        &mut self,
        child: &Self::Child,
        alpha: i32,
        beta: i32,
    ) -> Result<Best<Self::Move>, Cancelled>;
}

/// A worker's place in the crew.
pub(crate) struct Seat<C, M> {
    worker: usize,
    stop: Stop,
    /// `None` for a worker that is alone.
    crew: Option<(Arc<Offers<C, M>>, Context)>,
    /// The innermost split point that the worker is searching under.
    split: Option<Arc<Split<C, M>>>,
}

impl<C, M: Copy> Seat<C, M> {
    pub(crate) fn alone(stop: Stop) -> Self {
        Self {
            worker: 0,
            stop,
            crew: None,
            split: None,
        }
    }

    /// Fails once the worker's present work is needless.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        match &self.split {
            Some(split) if split.is_doomed() => Err(Cancelled),
            _ => self.check_stop(),
        }
    }

    /// Fails once the whole search is stopped.
    #[inline(always)]
    pub(crate) fn check_stop(&self) -> Result<(), Cancelled> {
        self.stop.check()
    }
}

/// Runs `lead` on one of `workers` searchers while the rest help. Returns everyone's nodes too.
pub(crate) fn run<S: Searcher, R: Send>(
    context: &Context,
    workers: usize,
    stop: &Stop,
    searcher: impl Fn(Seat<S::Child, S::Move>) -> S + Sync,
    lead: impl FnOnce(&mut S) -> R + Send,
) -> (R, u64) {
    let nodes = AtomicU64::new(0);
    let lead_from = |seat| {
        let _over = StopOnDrop(stop);
        let mut leader = searcher(seat);
        let result = context.span("search", None, || lead(&mut leader));
        nodes.fetch_add(leader.nodes(), Relaxed);
        result
    };
    if workers == 1 {
        return (lead_from(Seat::alone(stop.clone())), nodes.into_inner());
    }
    let offers = Arc::new(Offers::new(workers));
    let seat = |worker| Seat {
        worker,
        crew: Some((Arc::clone(&offers), context.clone())),
        ..Seat::alone(stop.clone())
    };
    let help_from = |worker| {
        let _over = StopOnDrop(stop);
        let mut helper = searcher(seat(worker));
        while let Some(split) = offers.wait(None, || stop.check().is_err()) {
            context.span("help", None, || work_at(&mut helper, split));
        }
        nodes.fetch_add(helper.nodes(), Relaxed);
    };
    let result = context.pool().scope(|scope| {
        (1..workers).for_each(|worker| scope.spawn(move |_| help_from(worker)));
        lead_from(seat(0))
    });
    (result, nodes.into_inner())
}

/// Ends the search when a worker leaves it, so that not even a panic leaves the others waiting.
struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// How a node that is worth sharing is offered to the crew.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    /// Helpers join the deepest node on offer.
    pub(crate) depth: u32,
    /// How many younger brothers the owner first searches alone.
    pub(crate) after: usize,
}

/// Searches `brothers` after an `eldest` that gave no cut-off, and returns the best of them all.
#[inline(always)]
pub(crate) fn younger_brothers<S: Searcher>(
    searcher: &mut S,
    brothers: &[S::Child],
    (alpha, beta): (i32, i32),
    eldest: Best<S::Move>,
    offer: Option<Offer>,
) -> Result<Best<S::Move>, Cancelled> {
    let offer =
        offer.filter(|offer| offer.after + 1 < brothers.len() && searcher.seat().crew.is_some());
    let (alone, shared) = brothers.split_at(offer.map_or(brothers.len(), |offer| offer.after));
    let mut best = eldest;
    for brother in alone {
        best.keep(scout(searcher, brother, || alpha.max(best.value), beta)?);
        if best.value >= beta {
            return Ok(best);
        }
    }
    let Some(Offer { depth, .. }) = offer else {
        return Ok(best);
    };
    let parent = searcher.seat().split.clone();
    share(
        searcher,
        &Arc::new(Split::new(
            parent,
            shared.to_vec(),
            (alpha, beta),
            best,
            depth,
        )),
    )
}

/// Tests with a null window whether `child` beats alpha, and only then finds out by how much.
#[inline(always)]
fn scout<S: Searcher>(
    searcher: &mut S,
    child: &S::Child,
    alpha: impl Fn() -> i32,
    beta: i32,
) -> Result<Best<S::Move>, Cancelled> {
    // Another worker may have reached beta since the brother was taken.
    let alpha = || alpha().min(beta - 1);
    let tested = alpha();
    let found = searcher.try_child(child, tested, tested + 1)?;
    if found.value <= tested || found.value >= beta {
        return Ok(found);
    }
    searcher.try_child(child, alpha(), beta)
}

/// Offers `split`, works at it, and waits for its helpers.
fn share<S: Searcher>(
    owner: &mut S,
    split: &Arc<Split<S::Child, S::Move>>,
) -> Result<Best<S::Move>, Cancelled> {
    let seat = owner.seat();
    let (offers, _) = seat.crew.as_ref().expect("only a crew shares work");
    offers.make(seat.worker, Arc::clone(split));
    work_at(owner, Arc::clone(split));

    let seat = owner.seat();
    let (offers, context) = seat.crew.as_ref().expect("only a crew shares work");
    offers.withdraw(seat.worker);
    if !split.is_settled() {
        let (offers, context, stop) = (Arc::clone(offers), context.clone(), seat.stop.clone());
        let finished = || split.is_settled() || stop.check().is_err();
        while let Some(below) = context.span("wait", None, || offers.wait(Some(split), finished)) {
            context.span("help", None, || work_at(owner, below));
        }
    }
    // A brother that was cancelled from above is missing from the result.
    owner.seat().check()?;
    Ok(*split.best())
}

/// Searches the brothers of `split` until none is left.
fn work_at<S: Searcher>(searcher: &mut S, split: Arc<Split<S::Child, S::Move>>) {
    split.join();
    let outer = searcher.seat().split.replace(Arc::clone(&split));
    while let Some(brother) = split.take() {
        match scout(searcher, brother, || split.alpha(), split.beta) {
            Ok(found) => split.report(found),
            Err(Cancelled) => break,
        }
    }
    searcher.seat().split = outer;
    split.leave();
}

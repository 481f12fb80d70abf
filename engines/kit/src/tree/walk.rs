//! The depth-first loop that `serial`, `root-split` and `stealing` all run.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Tree;
use super::limits::too_deep;
use super::poll::{Alone, Poll};
use super::search::{Node, Search, Step, Totals};
use super::stack::{Pending, Stack, Subtrees};
use crate::parallel::Quota;
use crate::{Claim, Context};

/// Searches the subtrees of `work` into `totals`, and returns whether it got to their end. If the
/// search ends first, the `claim` is left with the bound of the rest.
#[inline(never)]
pub(super) fn walk<S: Search>(
    search: &S,
    context: &Context,
    work: Subtrees<Node<S>>,
    claim: &mut Claim,
    totals: &mut Totals,
    poll: &mut dyn Poll<Node<S>>,
) -> bool {
    let (mut stack, mut quota) = (Stack::new(work), Quota::new(context));
    let Some(mut node) = stack.next() else {
        return true;
    };
    let present = loop {
        if totals.nodes >= poll.alarm().load(Relaxed) {
            let mut split = || Some((stack.split()?, claim.clone()));
            let goes_on = poll.attend(totals.nodes, &mut split);
            update(search, claim, &mut stack, Some(&node), !goes_on);
            if !goes_on {
                break Some(node);
            }
        }
        match run(
            search,
            #[inline(always)]
            |node| search.children(node),
            &node,
            &mut stack,
            &mut quota,
            totals,
            poll.alarm(),
        ) {
            Pause::Due(next) => node = next,
            Pause::Done => return true,
            Pause::Solved => {
                poll.stop_all();
                break None;
            }
            Pause::TooDeep => {
                too_deep::<S::Tree>(context);
                return false;
            }
            Pause::Cancelled => return false,
        }
    };
    if let Some((trail, best)) = poll.trail() {
        *trail = stack.into_trail(present, |node| search.cuts_off_siblings(node, best));
    }
    false
}

/// Why [`run`] has returned.
enum Pause<N> {
    /// A poll is due before this node.
    Due(N),
    Done,
    Solved,
    TooDeep,
    Cancelled,
}

/// Searches from the `first` node until the next poll. It is a function of its own so that what only a poll
/// needs takes none of the loop's registers. `children_of` gives the stack's iterators their type.
#[inline(never)]
fn run<S: Search, I: Iterator<Item = Node<S>>>(
    search: &S,
    children_of: impl Fn(Node<S>) -> I,
    first: &Node<S>,
    stack: &mut Stack<Node<S>, I, S::Bound>,
    quota: &mut Quota<'_>,
    totals: &mut Totals,
    alarm: &AtomicU64,
) -> Pause<Node<S>> {
    search.tree().enter(
        #[inline(always)]
        || {
            // Local copies can stay in registers.
            let (mut node, mut own) = (first.clone(), *totals);
            let pause = loop {
                let mut next = None;
                match search.visit(&node, &mut own) {
                    Step::Descend(bound) => {
                        // Most nodes are leaves, and those never touch the stack.
                        let mut children = children_of(node);
                        next = children.next();
                        if next.is_some() {
                            if stack.is_full() {
                                match stack.make_room(S::Tree::MAX_DEPTH, quota) {
                                    Ok(true) => {}
                                    Ok(false) => break Pause::TooDeep,
                                    Err(_) => break Pause::Cancelled,
                                }
                            }
                            stack.descend(children, bound);
                        }
                    }
                    Step::Skip => {}
                    Step::SkipSiblings => stack.skip_siblings(),
                    Step::Stop => break Pause::Solved,
                }
                node = match next {
                    Some(child) => child,
                    None => match stack.next() {
                        Some(node) => node,
                        None => break Pause::Done,
                    },
                };
                if own.nodes >= alarm.load(Relaxed) {
                    break Pause::Due(node);
                }
            };
            *totals = own;
            pause
        },
    )
}

/// Brings the claim on a stack's work up to date, if that is due.
#[inline]
pub(super) fn update<S: Search>(
    search: &S,
    claim: &mut Claim,
    stack: &mut Stack<Node<S>, impl Iterator<Item = Node<S>>, S::Bound>,
    present: Option<&Node<S>>,
    is_stopping: bool,
) {
    if !S::HAS_BOUNDS {
        return;
    }
    claim.update(is_stopping, || {
        let bound = stack.bound(present, is_stopping, |node| search.bound_apart(node));
        bound.map(S::value_of)
    });
}

/// Searches one subtree on the calling thread.
#[inline(never)]
pub(super) fn serial<S: Search>(
    search: &S,
    context: &Context,
    top: Pending<Node<S>>,
    is_over: &AtomicBool,
) -> Totals {
    let (mut totals, mut poll) = (Totals::NONE, Alone::new(context, S::Tree::PACE, is_over));
    let mut claim = search.claim(context, &top.node);
    if walk(
        search,
        context,
        vec![top],
        &mut claim,
        &mut totals,
        &mut poll,
    ) {
        claim.finish();
    }
    totals
}

//! The depth-first loop that `serial`, `root-split` and `stealing` all run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Tree;
use super::search::{Node, Search, Step, Totals};
use super::stack::{Pending, Stack, Work};
use crate::parallel::{Polls, Quota};
use crate::{Claim, Context, Refusal};

/// What a worker does between two nodes: it looks for the end of the search, and may give work away.
pub(super) trait Poll<N> {
    fn is_due(&self, nodes: u64) -> bool;

    /// Returns whether the search goes on. `split` gives some of the worker's work away.
    fn attend(&mut self, nodes: u64, split: impl FnOnce() -> Option<(Work<N>, Claim)>) -> bool;

    /// Ends the search for every worker.
    fn stop_all(&self);

    /// Where to write how many children are open at each level when the walk ends early, and the
    /// score that they were made for.
    fn trail(&mut self) -> Option<(&mut Vec<u32>, i64)> {
        None
    }
}

/// Decides when a walk pauses.
pub(super) trait Guide: Send {
    /// The node count at which to ask again, or `None` to pause now.
    fn next_look(&mut self, nodes: u64) -> Option<u64>;
}

/// Searches the subtrees of `work` into `totals`, and returns whether it got to their end. If the
/// search ends first, the `claim` is left with the bound of the rest.
pub(super) fn walk<S: Search>(
    search: &S,
    context: &Context,
    work: Work<Node<S>>,
    claim: &mut Claim,
    totals: &mut Totals,
    poll: &mut impl Poll<Node<S>>,
) -> bool {
    let (mut stack, mut quota) = (Stack::new(work), Quota::new(context));
    let Some(mut node) = stack.next() else {
        return true;
    };
    let present = loop {
        if poll.is_due(totals.nodes) {
            let goes_on = poll.attend(totals.nodes, || Some((stack.split()?, claim.clone())));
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
            &*poll,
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
    poll: &impl Poll<Node<S>>,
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
                if poll.is_due(own.nodes) {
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
        let bound = stack.bound(present, is_stopping, |node| search.bound(node));
        bound.map(S::value_of)
    });
}

/// Abandons a search that has passed the tree's [`MAX_DEPTH`](Tree::MAX_DEPTH), as every strategy
/// does. It is for an engine that walks the same tree by hand.
#[cold]
pub fn too_deep<T: Tree>(context: &Context) {
    context.abandon(Refusal::new(format!(
        "the tree is more than {} levels deep, which is the limit; it may never end",
        T::MAX_DEPTH
    )));
}

/// The [`Poll`] of a worker that gives nothing away.
pub(super) struct Alone<'a> {
    context: &'a Context,
    is_over: &'a AtomicBool,
    polls: Polls,
    due: u64,
    /// The nodes reported to the virtual clock so far, or `None` if the caller reports them.
    reported: Option<u64>,
    /// It takes the place of all other polling. With it comes the score to beat.
    guide: Option<(&'a mut dyn Guide, i64)>,
    trail: Vec<u32>,
}

impl<'a> Alone<'a> {
    /// A poll that only looks for the end of the search.
    pub(super) fn new<T: Tree>(context: &'a Context, is_over: &'a AtomicBool) -> Self {
        Self {
            context,
            is_over,
            polls: Polls::new(T::PACE, context),
            due: 0,
            reported: None,
            guide: None,
            trail: Vec::new(),
        }
    }

    /// The same, also reporting the worker's nodes to the virtual clock.
    #[inline]
    pub(super) fn reporting(self) -> Self {
        let reported = Some(0);
        Self { reported, ..self }
    }

    /// A poll that asks `guide`, first at the node count `due`, and keeps the trail of a walk that
    /// pauses. `best` must stay the score to beat until then.
    pub(super) fn guided(self, guide: &'a mut dyn Guide, due: u64, best: i64) -> Self {
        let guide = Some((guide, best));
        Self { guide, due, ..self }
    }

    pub(super) fn into_trail(self) -> Vec<u32> {
        self.trail
    }

    /// Polls, and says whether the walk goes on.
    pub(super) fn goes_on(&mut self, nodes: u64) -> bool {
        if let Some((guide, _)) = &mut self.guide {
            return guide.next_look(nodes).map(|due| self.due = due).is_some();
        }
        self.report(nodes);
        self.due = nodes + self.polls.next_interval();
        !self.is_over()
    }

    #[inline]
    pub(super) fn report(&mut self, nodes: u64) {
        if let Some(reported) = &mut self.reported {
            self.context.spend(nodes - *reported);
            *reported = nodes;
        }
    }

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.is_over.load(Relaxed) || self.context.cancel().is_raised()
    }
}

impl<N> Poll<N> for Alone<'_> {
    #[inline(always)]
    fn is_due(&self, nodes: u64) -> bool {
        nodes >= self.due
    }

    #[cold]
    fn attend(&mut self, nodes: u64, _: impl FnOnce() -> Option<(Work<N>, Claim)>) -> bool {
        self.goes_on(nodes)
    }

    fn stop_all(&self) {
        self.is_over.store(true, Relaxed);
    }

    fn trail(&mut self) -> Option<(&mut Vec<u32>, i64)> {
        Some((&mut self.trail, self.guide.as_ref()?.1))
    }
}

/// Searches one subtree on the calling thread.
pub(super) fn serial<S: Search>(
    search: &S,
    context: &Context,
    top: Pending<Node<S>>,
    is_over: &AtomicBool,
) -> Totals {
    let (mut totals, mut poll) = (Totals::NONE, Alone::new::<S::Tree>(context, is_over));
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

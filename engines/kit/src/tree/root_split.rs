//! `root-split`: the first levels are searched alone, and each subtree below them is a task.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::effort::Effort;
use super::limits::too_deep;
use super::poll::Alone;
use super::search::{Counting, Node, Search, Step, Totals};
use super::stack::{Pending, Stack};
use super::walk::{update, walk};
use super::{Count, Tree};
use crate::parallel::{Frontier, Pace};
use crate::{Cancelled, Claim, Context};

/// A count is split less deep than asked if it would otherwise have more tasks than this.
const MOST_TASKS: usize = 1 << 20;
/// What taking a task costs on the virtual clock.
const TASK_NANOSECONDS: u64 = 100;
/// The frontier looks at the clock, to see if its bound is due, once in so many tasks.
const TASKS_BETWEEN_LOOKS: u64 = 32;

/// Hands out the subtrees at `depth` in depth-first order, each made when a worker wants it. So the
/// best come first, the bounds of the moment apply above them, and one worker does just what
/// `serial` does.
pub(super) fn run<S: Search>(
    search: &S,
    context: &Context,
    top: Pending<Node<S>>,
    depth: usize,
) -> Effort {
    let is_over = AtomicBool::new(false);
    let frontier = Mutex::new(frontier(search, context, top, depth, &is_over));
    let next = |totals: &mut Totals, claim: &mut Claim| {
        frontier.lock().unwrap_or_else(PoisonError::into_inner)(totals, claim)
    };
    let effort = share(context, S::Tree::PACE, &is_over, &|worker| {
        while let Some(task) = next(&mut worker.totals, &mut worker.claim) {
            worker.begin_task();
            let Worker {
                totals,
                claim,
                poll,
                ..
            } = worker;
            if !walk(search, context, vec![task], claim, totals, poll) {
                return;
            }
            poll.report(totals.nodes);
        }
        worker.claim.finish();
    });
    // If the search was stopped, this leaves the bound of the tasks that nobody took.
    next(&mut { Totals::NONE }, &mut Claim::default());
    effort
}

/// What one worker keeps from task to task.
struct Worker<'a> {
    context: &'a Context,
    totals: Totals,
    claim: Claim,
    poll: Alone<'a>,
    tasks: u64,
    /// What taking a task costs, in nodes. A worker that is alone pays nothing.
    overhead: Option<u64>,
}

impl Worker<'_> {
    fn begin_task(&mut self) {
        self.tasks += 1;
        if let Some(nodes) = self.overhead {
            self.context.spend_overhead(nodes);
        }
    }
}

/// Runs `body` on every worker, and adds up their work.
fn share(
    context: &Context,
    pace: Pace,
    is_over: &AtomicBool,
    body: &(dyn Fn(&mut Worker<'_>) + Sync),
) -> Effort {
    let tasks = AtomicU64::new(0);
    let totals = context.broadcast(|_| {
        let _span = context.open_span("search", None);
        let mut worker = Worker {
            context,
            totals: Totals::NONE,
            claim: Claim::default(),
            poll: Alone::new(context, pace, is_over).reporting(),
            tasks: 0,
            overhead: (context.threads() > 1).then(|| pace.nodes_in(TASK_NANOSECONDS)),
        };
        body(&mut worker);
        worker.poll.report(worker.totals.nodes);
        tasks.fetch_add(worker.tasks, Relaxed);
        worker.totals
    });
    Effort::new(&totals, &[("tasks", tasks.into_inner())])
}

/// Returns a function that visits nodes above `depth` until it meets the next one at `depth`. It
/// makes the worker's claim cover that node.
fn frontier<'a, S: Search>(
    search: &'a S,
    context: &'a Context,
    top: Pending<Node<S>>,
    depth: usize,
    is_over: &'a AtomicBool,
) -> impl FnMut(&mut Totals, &mut Claim) -> Option<Pending<Node<S>>> + Send + 'a {
    let (mut claim, mut tasks) = (search.claim(context, &top.node), 0_u64);
    let mut stack = Stack::new(vec![top]);
    move |totals: &mut Totals, worker_claim: &mut Claim| {
        if S::HAS_BOUNDS {
            tasks += 1;
            if tasks.is_multiple_of(TASKS_BETWEEN_LOOKS) || worker_claim.bound() != claim.bound() {
                update(search, &mut claim, &mut stack, None, false);
            }
        }
        while !is_over.load(Relaxed) && !context.cancel().is_raised() {
            let Some(node) = stack.next() else {
                claim.finish();
                return None;
            };
            if stack.depth() > S::Tree::MAX_DEPTH {
                too_deep::<S::Tree>(context);
                return None;
            }
            if stack.depth() == depth {
                worker_claim.follow(&claim);
                return Some(Pending { node, depth });
            }
            match search.visit(&node, totals) {
                Step::Descend(bound) => stack.descend(search.children(node), bound),
                Step::Skip => {}
                Step::SkipSiblings => stack.skip_siblings(),
                Step::Stop => is_over.store(true, Relaxed),
            }
        }
        update(search, &mut claim, &mut stack, None, true);
        None
    }
}

/// Cuts a count at `depth` into numbered tasks, which are the same whatever the number of workers.
pub(super) fn cut<T: Count>(
    tree: &T,
    context: &Context,
    mut depth: usize,
) -> Result<Frontier<Pending<T::Node>>, Cancelled> {
    let (search, is_over) = (Counting(tree), AtomicBool::new(false));
    loop {
        let mut next = frontier(&search, context, Pending::root(tree), depth, &is_over);
        let mut above = Totals::NONE;
        let tasks = std::iter::from_fn(|| next(&mut above, &mut Claim::default()));
        let roots: Vec<_> = tasks.take(MOST_TASKS + 1).collect();
        context.cancel().check()?;
        if roots.len() <= MOST_TASKS {
            return Ok(Frontier::new(roots, above.tally()));
        }
        depth -= 1;
    }
}

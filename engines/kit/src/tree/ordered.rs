//! `best-first` and `discrepancy`: the workers take open nodes from one priority queue.
//!
//! A worker visits the node that it took, and puts its children in the queue. Those that do not fit
//! in the memory it searches at once, depth first. A node that owns more memory on the heap is not
//! kept, since nobody can tell its size: the queue has only its path, which is replayed.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem::needs_drop;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Tree;
use super::cursor::{Cursor, Pause};
use super::effort::Effort;
use super::mover::Mover;
use super::optimise::NO_SCORE;
use super::piece::{Children, Level};
use super::search::{Node, Search};
use super::stack::Pending;
use super::typed_cursor::TypedCursor;
use crate::parallel::Polls;
use crate::{Claim, Context};

/// What a turn at the shared queue costs on the virtual clock.
const QUEUE_NANOSECONDS: u64 = 100;

/// Which open node comes next. On a tie it is the deepest, and then the oldest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// The one with the best bound.
    BestFirst,
    /// The one whose child numbers have the least sum, so that it departs least from the tree's own
    /// order.
    Discrepancy,
}

pub(super) fn run<S: Search<Bound = i64>>(
    search: &S,
    context: &Context,
    order: Order,
    bytes: usize,
) -> Effort {
    let top = Pending::root(search.tree());
    let root = Open {
        key: 0,
        bound: search.bound_apart(&top.node),
        depth: 0,
        age: 0,
        node: kept(&top.node),
    };
    let link_bytes = usize::from(root.node.is_none()) * size_of::<Link>();
    let team = Team {
        search,
        context,
        order,
        queue: Mutex::new(Queue {
            capacity: (bytes / (size_of_val(&root) + link_bytes)).max(1),
            open: BinaryHeap::from([root]),
            links: Vec::new(),
            added: 0,
            in_hand: vec![None; context.threads()],
            claim: search.claim(context, &top.node),
        }),
        has_work: AtomicBool::new(true),
        is_over: AtomicBool::new(false),
    };
    let totals = context.broadcast(|worker| {
        let mut cursor = TypedCursor::new(search, context, search.tree().mover(), top.clone());
        team.work(worker, &mut cursor);
        cursor.totals
    });
    let mut queue = team.lock();
    team.update_claim(&mut queue, true);
    Effort::new(&totals, &[("queued", queue.added)])
}

/// A copy of the node, unless it owns memory.
fn kept<N: Clone>(node: &N) -> Option<N> {
    (!needs_drop::<N>()).then(|| node.clone())
}

/// A node that is yet to be visited.
struct Open<N> {
    /// The greatest comes first.
    key: i64,
    bound: i64,
    depth: usize,
    /// How many nodes were added before it, the root included.
    age: u64,
    node: Option<N>,
}

/// The last step of a node's path. That of the node with the age `n` is at the place `n - 1`.
#[derive(Clone, Copy)]
struct Link {
    parent_age: u64,
    best: i64,
    child: u32,
}

struct Queue<N> {
    open: BinaryHeap<Open<N>>,
    /// Empty if the nodes are kept.
    links: Vec<Link>,
    /// The most entries that either may have.
    capacity: usize,
    added: u64,
    /// The bound of the node that each worker has taken.
    in_hand: Vec<Option<i64>>,
    claim: Claim,
}

impl<N> Queue<N> {
    fn room(&self) -> usize {
        self.capacity - self.open.len().max(self.links.len())
    }

    fn add(&mut self, mut open: Open<N>, link: Link) {
        // Plain doubling would pass the capacity.
        let growth = |length: usize| length.max(1).min(self.capacity - length);
        if self.open.len() == self.open.capacity() {
            self.open.reserve_exact(growth(self.open.len()));
        }
        if open.node.is_none() {
            if self.links.len() == self.links.capacity() {
                self.links.reserve_exact(growth(self.links.len()));
            }
            self.links.push(link);
        }
        self.added += 1;
        open.age = self.added;
        self.open.push(open);
    }

    /// Writes the path to the node of this `age`, with only that node open.
    fn path(&self, mut age: u64, levels: &mut Vec<Level>) {
        levels.clear();
        while let Some(place) = age.checked_sub(1) {
            let link = self.links[place as usize];
            levels.push(Level {
                best: link.best,
                child: link.child,
                open: match levels.is_empty() {
                    true => Children::between(link.child, link.child + 1),
                    false => Children::NONE,
                },
            });
            age = link.parent_age;
        }
        levels.reverse();
    }
}

struct Team<'a, S: Search> {
    search: &'a S,
    context: &'a Context,
    order: Order,
    queue: Mutex<Queue<Node<S>>>,
    /// Spares idle workers the lock.
    has_work: AtomicBool,
    is_over: AtomicBool,
}

impl<S: Search<Bound = i64>> Team<'_, S> {
    fn work<M: Mover<Node<S>>>(&self, worker: usize, cursor: &mut TypedCursor<'_, S, M>) {
        let (context, mut path, mut children) = (self.context, Vec::new(), Vec::new());
        let mut polls = Polls::new(S::Tree::PACE, context);
        let _span = context.open_span("search", None);
        while let Some(mut open) = self.take(worker, &mut path) {
            if open.bound <= self.search.best() {
                continue;
            }
            let (depth, before) = (open.depth, cursor.totals.nodes);
            match open.node.take() {
                Some(node) => cursor.jump(Pending { node, depth }),
                None => context.spend_overhead(cursor.start(&path)),
            }
            let pause = cursor.run(0);
            context.spend(cursor.totals.nodes - before);
            if pause == Pause::Over {
                return self.is_over.store(true, SeqCst);
            }
            if cursor.depth() <= depth {
                continue;
            }
            let best = cursor.look_at_children(|number, node| {
                children.extend(self.child(&open, number, node).map(|child| (number, child)));
            });
            if context.threads() > 1 {
                context.spend_overhead(S::Tree::PACE.nodes_in(QUEUE_NANOSECONDS));
            }
            if let Some(end) = self.add(&mut children, open.age, best) {
                cursor.keep_children_before(end);
                if !self.dive(worker, cursor, &mut polls) {
                    return;
                }
            }
        }
    }

    /// Ends the worker's last node, and waits for another. Its path is written if it was not kept.
    fn take(&self, worker: usize, path: &mut Vec<Level>) -> Option<Open<Node<S>>> {
        loop {
            let mut queue = self.lock();
            queue.in_hand[worker] = None;
            if self.is_over() {
                return None;
            }
            self.update_claim(&mut queue, false);
            if let Some(open) = queue.open.pop() {
                if self.order == Order::BestFirst && open.bound <= self.search.best() {
                    queue.open.clear();
                }
                if open.node.is_none() {
                    queue.path(open.age, path);
                }
                queue.in_hand[worker] = Some(open.bound);
                return Some(open);
            }
            self.has_work.store(false, SeqCst);
            if queue.in_hand.iter().all(Option::is_none) {
                self.is_over.store(true, SeqCst);
            }
            drop(queue);
            let _span = self.context.open_span("wait", None);
            let has_news = || self.has_work.load(SeqCst) || self.is_over();
            self.context.wait_until(has_news).ok()?;
        }
    }

    /// The entry for a child of `parent`, unless it is cut off.
    fn child(&self, parent: &Open<Node<S>>, number: u32, node: &Node<S>) -> Option<Open<Node<S>>> {
        let bound = self.search.bound(node).min(parent.bound);
        (bound > self.search.best()).then(|| Open {
            key: match self.order {
                Order::BestFirst => bound,
                Order::Discrepancy => parent.key - i64::from(number),
            },
            bound,
            depth: parent.depth + 1,
            age: 0,
            node: kept(node),
        })
    }

    /// Queues as many of the last `children` as fit. If some do not, it returns the number after theirs.
    fn add(&self, children: &mut Vec<(u32, Open<Node<S>>)>, age: u64, best: i64) -> Option<u32> {
        let mut queue = self.lock();
        let left = children.len().saturating_sub(queue.room());
        let end = children[..left].last().map(|(number, _)| number + 1);
        for (child, open) in children.drain(..).skip(left) {
            let link = Link {
                parent_age: age,
                best,
                child,
            };
            queue.add(open, link);
        }
        self.has_work.store(!queue.open.is_empty(), SeqCst);
        end
    }

    /// Finishes the cursor's work depth first. Returns whether the search goes on.
    fn dive<M: Mover<Node<S>>>(
        &self,
        worker: usize,
        cursor: &mut TypedCursor<'_, S, M>,
        polls: &mut Polls,
    ) -> bool {
        loop {
            let before = cursor.totals.nodes;
            let pause = cursor.run(before + polls.next_interval());
            self.context.spend(cursor.totals.nodes - before);
            match pause {
                Pause::Done => break,
                Pause::Over => self.is_over.store(true, SeqCst),
                Pause::Open => {}
            }
            if self.is_over() {
                let left = <dyn Cursor>::open_work(cursor).map(|open| cursor.score_bound(&open));
                let mut queue = self.lock();
                queue.in_hand[worker] = queue.in_hand[worker].min(left);
                return false;
            }
        }
        cursor.rest();
        true
    }

    fn update_claim(&self, queue: &mut Queue<Node<S>>, is_stopping: bool) {
        queue.claim.update(is_stopping, || {
            let queued = match self.order {
                Order::BestFirst => queue.open.peek().map(|open| open.bound),
                Order::Discrepancy => queue.open.iter().map(|open| open.bound).max(),
            };
            let bounds = queue.in_hand.iter().copied().chain([queued]).flatten();
            Some(S::value_of(bounds.max().unwrap_or(NO_SCORE)))
        });
    }

    fn is_over(&self) -> bool {
        self.is_over.load(SeqCst) || self.context.cancel().is_raised()
    }

    fn lock(&self) -> MutexGuard<'_, Queue<Node<S>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<N> Ord for Open<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        let priority = |open: &Self| (open.key, open.depth, Reverse(open.age));
        priority(self).cmp(&priority(other))
    }
}

impl<N> PartialOrd for Open<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<N> PartialEq for Open<N> {
    fn eq(&self, other: &Self) -> bool {
        self.age == other.age
    }
}

impl<N> Eq for Open<N> {}

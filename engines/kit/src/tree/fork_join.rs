//! `fork-join`: rayon's own recursion. Each node forks into its subtree and its later siblings.

use std::iter::{Peekable, from_fn};
use std::sync::{Mutex, PoisonError};

use super::Tree;
use super::effort::Effort;
use super::forks::Forks;
use super::limits::too_deep;
use super::search::{Node, Search, Step, Totals};
use super::stack::Pending;
use super::walk::serial;
use crate::Context;

/// Each fork nests a call, so siblings past this many are drawn from a shared iterator instead.
const MOST_NESTED_FORKS: usize = 128;

pub(super) fn run<S: Search>(search: &S, context: &Context, top: Pending<Node<S>>) -> Effort {
    Forks::run(context, search.claim(context, &top.node), &|forks| {
        Forker { search, forks }.subtree(top.node.clone(), top.depth)
    })
}

struct Forker<'a, S> {
    search: &'a S,
    forks: &'a Forks<'a>,
}

impl<S: Search> Forker<'_, S> {
    /// Searches the subtree of one node.
    #[inline(never)]
    fn subtree(&self, node: Node<S>, depth: usize) -> Totals {
        let mut totals = Totals::NONE;
        match self.search.visit(&node, &mut totals) {
            Step::Descend(_) => {
                let mut children = self.search.children(node).peekable();
                if children.peek().is_some() {
                    return totals + self.below(&mut children, depth + 1);
                }
            }
            Step::Stop => self.forks.stop_all(),
            Step::Skip | Step::SkipSiblings => {}
        }
        totals
    }

    /// Searches the subtrees of `nodes`, which lie at `depth`, under so many `forks` among siblings.
    /// Neither a leaf nor the last sibling is worth a fork.
    fn siblings(
        &self,
        nodes: &mut Peekable<impl Iterator<Item = Node<S>> + Send>,
        depth: usize,
        forks: usize,
    ) -> Totals {
        if forks == MOST_NESTED_FORKS {
            return self.many_siblings(&mut || nodes.next(), depth);
        }
        let mut totals = Totals::NONE;
        // Visits nodes until one has children to search.
        let family = self.search.tree().enter(
            #[inline(always)]
            || {
                while !self.forks.is_over() {
                    let node = nodes.next()?;
                    match self.search.visit(&node, &mut totals) {
                        Step::Descend(_) => {
                            let mut children = self.search.children(node).peekable();
                            if children.peek().is_some() {
                                return Some(children);
                            }
                        }
                        Step::Skip => {}
                        Step::SkipSiblings => return None,
                        Step::Stop => self.forks.stop_all(),
                    }
                }
                self.leave(&mut || nodes.next());
                None
            },
        );
        let Some(mut children) = family else {
            return totals;
        };
        if nodes.peek().is_none() {
            return totals + self.below(&mut children, depth + 1);
        }
        let below = &mut || self.below(&mut children, depth + 1);
        totals + (self.forks).join(below, &mut || self.siblings(nodes, depth, forks + 1))
    }

    #[cold]
    fn many_siblings(&self, nodes: &mut Siblings<'_, S>, depth: usize) -> Totals {
        let nodes = Mutex::new(from_fn(nodes).fuse());
        self.forks.drain(&|run| {
            let mut nodes = nodes.lock().unwrap_or_else(PoisonError::into_inner);
            if self.forks.is_over() {
                let nodes = &mut *nodes;
                self.leave(&mut || nodes.next());
                return None;
            }
            let mut node = Some(nodes.next()?);
            drop(nodes);
            Some(run(&mut || {
                (node.take()).map_or(Totals::NONE, |node| self.subtree(node, depth))
            }))
        })
    }

    /// Searches a node's `children`. Once the thread has used its share of stack, it stops forking
    /// and goes on as `serial` does.
    fn below(
        &self,
        children: &mut Peekable<impl Iterator<Item = Node<S>> + Send>,
        depth: usize,
    ) -> Totals {
        if depth > S::Tree::MAX_DEPTH {
            too_deep::<S::Tree>(self.forks.context);
            self.forks.keep_root_claim();
            return Totals::NONE;
        }
        match self.forks.may_fork() {
            true => self.siblings(children, depth, 0),
            false => self.in_turn(&mut || children.next(), depth),
        }
    }

    #[cold]
    fn in_turn(&self, nodes: &mut Siblings<'_, S>, depth: usize) -> Totals {
        let (forks, mut totals) = (self.forks, Totals::NONE);
        while !forks.is_over() {
            let Some(node) = nodes() else {
                return totals;
            };
            let top = Pending { node, depth };
            totals = totals + serial(self.search, forks.context, top, &forks.is_over);
        }
        self.leave(nodes);
        totals
    }

    /// Leaves a claim on each of the `siblings` that a stopped search will not visit.
    #[cold]
    #[inline(never)]
    fn leave(&self, siblings: &mut Siblings<'_, S>) {
        let context = self.forks.context;
        if !S::HAS_BOUNDS || !context.progress().is_recording() {
            return;
        }
        let open = from_fn(siblings).take(if S::IS_SORTED { 1 } else { usize::MAX });
        for node in open.take_while(|_| self.forks.may_claim()) {
            self.search.claim(context, &node);
        }
    }
}

/// Gives one node after another, for the paths that are too rare to compile for each iterator.
type Siblings<'a, S> = dyn FnMut() -> Option<Node<S>> + Send + 'a;

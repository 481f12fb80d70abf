//! The unexplored part of one worker's tree. It lies on the heap, so no depth can overflow it.

use super::Tree;
use super::limits::MOST_CHILDREN;
use super::patience::Patience;
use crate::Cancelled;
use crate::parallel::Quota;

/// A split makes nodes ahead of their turn until it has this many to divide. The limit keeps a
/// thief's wait short, even under a node with millions of children.
pub(super) const MOST_PENDING: usize = 1024;

/// Working out a bound unfolds a frame only in part if it has more nodes than this. That changes the
/// order of the search, since the rest of the frame then comes first.
const WIDEST_FRAME: usize = 1 << 16;

/// A node that is yet to be visited.
#[derive(Clone)]
pub(super) struct Pending<N> {
    pub node: N,
    pub depth: usize,
}

impl<N> Pending<N> {
    pub(super) fn root(tree: &impl Tree<Node = N>) -> Self {
        let node = tree.root();
        Self { node, depth: 0 }
    }
}

/// Unexplored subtrees. The last is to be searched first, and the first is nearest the root.
pub(super) type Subtrees<N> = Vec<Pending<N>>;

/// What is left to search besides the present node, which is the last that [`next`](Self::next) gave.
pub(super) struct Stack<N, I, B> {
    /// For each ancestor of the present node, the children that it has not made yet, and its bound.
    frames: Vec<(I, B)>,
    /// The depth of the ancestor that the first frame belongs to.
    base: usize,
    /// So many frames fit without a look at the memory or the depth. It is 0 after `base` has changed.
    room: usize,
    /// What comes after the frames.
    pending: Subtrees<N>,
}

impl<N, I: Iterator<Item = N>, B: Copy + Ord> Stack<N, I, B> {
    pub(super) fn new(pending: Subtrees<N>) -> Self {
        Self {
            frames: Vec::new(),
            base: 0,
            room: 0,
            pending,
        }
    }

    /// The depth of the present node.
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.base + self.frames.len()
    }

    /// Whether [`make_room`](Self::make_room) must come before another level.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.frames.len() >= self.room
    }

    /// Makes room for one more level, within the memory that all workers share. It returns false
    /// if that would be deeper than `most`.
    #[cold]
    pub(super) fn make_room(
        &mut self,
        most: usize,
        quota: &mut Quota<'_>,
    ) -> Result<bool, Cancelled> {
        quota.reserve(&mut self.frames, 1)?;
        self.room = self.frames.capacity().min(most.saturating_sub(self.base));
        Ok(!self.is_full())
    }

    /// Goes down to a child of the present node, whose later `siblings` are kept. The `bound` is
    /// their parent's.
    #[inline(always)]
    pub(super) fn descend(&mut self, siblings: I, bound: B) {
        self.frames.push((siblings, bound));
    }

    /// Forgets the later siblings of the present node, unless a split has taken them already.
    #[inline(always)]
    pub(super) fn skip_siblings(&mut self) {
        self.frames.pop();
    }

    /// The next node in depth-first order, passing over the subtree of the present one.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<N> {
        while let Some((siblings, _)) = self.frames.last_mut() {
            if let Some(node) = siblings.next() {
                return Some(node);
            }
            self.frames.pop();
        }
        let Pending { node, depth } = self.pending.pop()?;
        (self.base, self.room) = (depth, 0);
        Some(node)
    }

    /// Takes away every other unexplored node, beginning with the one nearest the root.
    ///
    /// Alternating gives each side about half at every level, whatever the shape of the tree, and
    /// leaves both with their nodes in best-first order.
    pub(super) fn split(&mut self) -> Option<Subtrees<N>> {
        self.unfold();
        let mut is_given = false;
        let every_other = |_: &mut Pending<N>| {
            is_given = !is_given;
            is_given
        };
        let given: Subtrees<N> = self.pending.extract_if(.., every_other).collect();
        (!given.is_empty()).then_some(given)
    }

    /// The bound of all that is left, with the `present` node if that is yet to be visited. It is
    /// `None` if nothing is left, or if the nodes are too slow to bound in time.
    ///
    /// An ancestor's bound covers all the frames below it, so few of them need a look. Their nodes
    /// become pending ones, which keeps the order of the search.
    pub(super) fn bound(
        &mut self,
        present: Option<&N>,
        is_stopping: bool,
        bound_of: impl Fn(&N) -> B,
    ) -> Option<B> {
        let (patience, mut most, mut emptied) = (Patience::begin(), None, 0);
        for Pending { node, .. } in &self.pending {
            if patience.is_spent() {
                return None;
            }
            most = most.max(Some(bound_of(node)));
        }
        for (siblings, parent) in &mut self.frames {
            let (start, depth) = (self.pending.len(), self.base + emptied + 1);
            let wants_more = |most: Option<B>, pending: usize| {
                most < Some(*parent) && pending < MOST_PENDING && !patience.is_spent()
            };
            let (is_wanted, mut is_empty) = (wants_more(most, start), false);
            while match is_stopping {
                true => wants_more(most, self.pending.len()),
                false => is_wanted && self.pending.len() - start < WIDEST_FRAME,
            } {
                let Some(node) = siblings.next() else {
                    is_empty = true;
                    break;
                };
                most = most.max(Some(bound_of(&node)));
                self.pending.push(Pending { node, depth });
            }
            self.pending[start..].reverse();
            if !is_empty {
                most = most.max(Some(*parent));
                break;
            }
            emptied += 1;
        }
        self.frames.drain(..emptied);
        (self.base, self.room) = (self.base + emptied, 0);
        most.max(present.filter(|_| self.frames.is_empty()).map(bound_of))
    }

    /// How many children are open at each level, with the `present` node if that is yet to be visited.
    /// A level's children end before the first that `is_cut_off`. The stack must never have been split.
    #[cold]
    pub(super) fn into_trail(
        self,
        mut present: Option<N>,
        is_cut_off: impl Fn(&N) -> bool,
    ) -> Vec<u32> {
        let (mut trail, is_unvisited) = (vec![0; self.frames.len()], present.is_some());
        for (open, (siblings, _)) in trail.iter_mut().zip(self.frames).rev() {
            let nodes = present.take().into_iter().chain(siblings);
            *open = nodes
                .take(MOST_CHILDREN)
                .take_while(|node| !is_cut_off(node))
                .count() as u32;
        }
        // If even its first child is cut off, a level does not exist.
        trail.pop_if(|open| is_unvisited && *open == 0);
        trail
    }

    /// Turns frames into pending nodes, from the root down.
    fn unfold(&mut self) {
        let mut emptied = 0;
        for (siblings, _) in &mut self.frames {
            let (start, depth) = (self.pending.len(), self.base + emptied + 1);
            let made = siblings.take(MOST_PENDING.saturating_sub(start));
            self.pending
                .extend(made.map(|node| Pending { node, depth }));
            self.pending[start..].reverse();
            if self.pending.len() >= MOST_PENDING {
                break;
            }
            emptied += 1;
        }
        self.frames.drain(..emptied);
        (self.base, self.room) = (self.base + emptied, 0);
    }
}

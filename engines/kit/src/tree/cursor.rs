//! A depth-first search that knows its path, so that its open work can be written as a
//! [`Piece`](super::Piece).
//!
//! It holds one node, and moves it up and down the tree. To take up a piece, it goes up to where the
//! two paths part and replays the rest. It lists all of a node's moves at once, which costs a tree of
//! copied nodes some speed, so the strategies use [`walk`](super::walk) for those.

use super::Tree;
use super::in_place::Mover;
use super::piece::{Children, Level};
use super::search::{Node, Search, Step, Totals};
use super::stack::{MOST_CHILDREN, MOST_PENDING, Patience, Pending};
use super::walk::too_deep;
use crate::parallel::Quota;
use crate::{Context, Refusal};

const CHANGED: &str = "a node's children differ from one visit to the next";

/// Why a cursor has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    /// It has more to search.
    Open,
    /// It has finished its piece.
    Done,
    /// The whole search is over.
    Over,
}

pub(super) struct Cursor<'a, S: Search, M: Mover<Node<S>>> {
    search: &'a S,
    context: &'a Context,
    mover: M,
    /// The node of the last frame, or without frames the top.
    node: Node<S>,
    top_depth: usize,
    /// Whether the top itself is yet to be visited.
    is_top_open: bool,
    frames: Vec<Frame<M::Undo, S::Bound>>,
    /// The moves of every frame, one frame after another.
    moves: Vec<M::Move>,
    /// The frames before this one have no open children. They stay, to shorten the next replay.
    first_open: usize,
    quota: Quota<'a>,
    pub totals: Totals,
}

/// A node on the path.
struct Frame<U, B> {
    /// The place in `moves` of the move that led here, and how to undo it. The top has none.
    entry: Option<(usize, U)>,
    /// The place of its own first move.
    start: usize,
    best: i64,
    bound: B,
    open: Children,
}

impl<'a, S: Search, M: Mover<Node<S>>> Cursor<'a, S, M> {
    /// A cursor without work, whose paths start from `top`.
    pub(super) fn new(
        search: &'a S,
        context: &'a Context,
        mover: M,
        top: Pending<Node<S>>,
    ) -> Self {
        Self {
            search,
            context,
            mover,
            node: top.node,
            top_depth: top.depth,
            is_top_open: false,
            frames: Vec::new(),
            moves: Vec::new(),
            first_open: 0,
            quota: Quota::new(context),
            totals: Totals::NONE,
        }
    }

    /// Takes up the subtree of another top.
    pub(super) fn jump(&mut self, top: Pending<Node<S>>) {
        self.frames.clear();
        self.moves.clear();
        (self.node, self.top_depth) = (top.node, top.depth);
        self.start(&[]);
    }

    /// Takes up the open work of `levels`, and returns how many nodes it had to replay.
    pub(super) fn start(&mut self, levels: &[Level]) -> u64 {
        let is_shared = |&at: &usize| {
            self.frames[at].best == levels[at].best
                && (at == 0 || self.child_of(at - 1) == levels[at - 1].child)
        };
        let shared = (0..levels.len().min(self.frames.len()))
            .take_while(is_shared)
            .count();
        while self.frames.len() > shared {
            self.ascend();
        }
        for at in shared..levels.len() {
            let entry = self.frames.last().map(|parent| {
                let place = parent.start + levels[at - 1].child as usize;
                let step = self.moves.get_mut(place).expect(CHANGED);
                (place, self.mover.make(&mut self.node, step))
            });
            let (start, best) = (self.moves.len(), levels[at].best);
            self.list(best);
            let (count, last) = (self.moves.len() - start, levels[at].open.last());
            assert!(last.is_none_or(|last| (last as usize) < count), "{CHANGED}");
            self.frames.push(Frame {
                entry,
                start,
                best,
                bound: self.search.bound(&self.node),
                open: Children::NONE,
            });
        }
        for (frame, level) in self.frames.iter_mut().zip(levels) {
            frame.open = level.open;
        }
        (self.is_top_open, self.first_open) = (levels.is_empty(), 0);
        self.pass_closed_frames();
        (levels.len() - shared) as u64
    }

    /// Searches until its node count reaches `until`.
    #[inline(never)]
    pub(super) fn run(&mut self, until: u64) -> Pause {
        if self.is_top_open && self.step() == Pause::Over {
            return Pause::Over;
        }
        let search = self.search;
        search.tree().enter(
            #[inline(always)]
            || {
                // A local copy can stay in registers.
                let (mut totals, mut pause) = (self.totals, Pause::Open);
                while pause == Pause::Open && totals.nodes < until {
                    pause = self.try_next_child(&mut totals);
                }
                self.totals = totals;
                pause
            },
        )
    }

    /// Visits one node.
    pub(super) fn step(&mut self) -> Pause {
        let (search, mut totals) = (self.search, self.totals);
        let pause = search.tree().enter(
            #[inline(always)]
            || match std::mem::take(&mut self.is_top_open) {
                true => self.visit(None, &mut totals),
                false => self.try_next_child(&mut totals),
            },
        );
        self.totals = totals;
        pause
    }

    /// Takes the next open child, going up as far as need be, and returns the place of its move.
    #[inline(always)]
    fn next_place(&mut self) -> Option<usize> {
        loop {
            let frame = self.frames.last_mut()?;
            if let Some(child) = frame.open.next() {
                return Some(frame.start + child as usize);
            }
            if self.frames.len() <= self.first_open + 1 {
                return None;
            }
            self.ascend();
        }
    }

    #[inline(always)]
    fn try_next_child(&mut self, totals: &mut Totals) -> Pause {
        let Some(place) = self.next_place() else {
            return Pause::Done;
        };
        let step = &mut self.moves[place];
        if let Some(best) = self.search.best_value()
            && !self.mover.can_beat(&self.node, step, best)
        {
            return Pause::Open;
        }
        let undo = self.mover.make(&mut self.node, step);
        self.visit(Some((place, undo)), totals)
    }

    /// Visits the node that `entry` has just led to.
    #[inline(always)]
    fn visit(&mut self, entry: Option<(usize, M::Undo)>, totals: &mut Totals) -> Pause {
        let step = self.search.visit(&self.node, totals);
        if let Step::Descend(bound) = step {
            return self.descend(entry, bound, self.search.best());
        }
        self.undo(entry);
        match (step, self.frames.last_mut()) {
            (Step::Stop, _) => return Pause::Over,
            (Step::SkipSiblings, Some(parent)) => parent.open = Children::NONE,
            _ => {}
        }
        Pause::Open
    }

    /// Gives the node that `entry` has just led to a frame if it has moves, and leaves it again if not.
    #[inline(always)]
    fn descend(&mut self, entry: Option<(usize, M::Undo)>, bound: S::Bound, best: i64) -> Pause {
        let start = self.moves.len();
        self.list(best);
        let count = self.moves.len() - start;
        if count == 0 {
            self.undo(entry);
            return Pause::Open;
        }
        let fits = self.has_room(count);
        self.frames.push(Frame {
            entry,
            start,
            best,
            bound,
            open: Children::between(0, count as u32),
        });
        if fits { Pause::Open } else { Pause::Over }
    }

    /// Whether the top itself is yet to be visited.
    pub(super) fn is_at_top(&self) -> bool {
        self.is_top_open
    }

    /// Takes the next open child, for someone else to search.
    pub(super) fn next_child(&mut self) -> Option<Pending<Node<S>>> {
        let place = self.next_place()?;
        let undo = self.mover.make(&mut self.node, &mut self.moves[place]);
        let (node, depth) = (self.node.clone(), self.depth());
        self.undo(Some((place, undo)));
        Some(Pending { node, depth })
    }

    /// Opens the children, for `best`, of the node that was taken last and has been visited.
    #[inline(never)]
    pub(super) fn enter_last(&mut self, best: i64) -> Pause {
        let entry = self.frames.last().map(|frame| {
            let place = frame.start + frame.open.last_taken() as usize;
            (
                place,
                self.mover.make(&mut self.node, &mut self.moves[place]),
            )
        });
        self.descend(entry, self.search.bound(&self.node), best)
    }

    /// Takes over a search of the last child that has paused, with so many children `open` at each
    /// level. Returns whether there is room for that.
    pub(super) fn follow(&mut self, best: i64, open: &[u32]) -> bool {
        open.iter().all(|&open| {
            let depth = self.frames.len();
            let fits = self.enter_last(best) == Pause::Open;
            let frame = self.frames.get_mut(depth).expect(CHANGED);
            let count = frame.open.len() as u32;
            frame.open = Children::between(count.checked_sub(open).expect(CHANGED), count);
            fits
        })
    }

    /// The path to the node that was taken last, with only that node open.
    pub(super) fn path_to_last(&self) -> Vec<Level> {
        let mut levels = self.levels(self.frames.len());
        let last = levels.last().map(|level| level.open.last_taken());
        levels
            .iter_mut()
            .for_each(|level| level.open = Children::NONE);
        if let Some((level, child)) = levels.last_mut().zip(last) {
            level.open = Children::between(child, child + 1);
        }
        levels
    }

    #[inline(always)]
    fn list(&mut self, best: i64) {
        let search = self.search;
        let children = |node| {
            let children = search.children_above(node, best);
            children.take_while(move |child| !search.cuts_off_siblings(child, best))
        };
        for step in self
            .mover
            .moves(&self.node, children)
            .take(MOST_CHILDREN + 1)
        {
            self.moves.push(step);
        }
    }

    /// Whether the path may go on to a node with so many children.
    #[inline(always)]
    fn has_room(&mut self, children: usize) -> bool {
        if self.depth() >= S::Tree::MAX_DEPTH {
            too_deep::<S::Tree>(self.context);
            return false;
        }
        if children > MOST_CHILDREN {
            too_wide(self.context);
            return false;
        }
        self.quota.reserve(&mut self.frames, 1).is_ok()
    }

    #[inline(always)]
    fn ascend(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.moves.truncate(frame.start);
            self.undo(frame.entry);
        }
    }

    #[inline(always)]
    fn undo(&mut self, entry: Option<(usize, M::Undo)>) {
        if let Some((place, undo)) = entry {
            (self.mover).undo(&mut self.node, &mut self.moves[place], undo);
        }
    }

    /// The depth of the last frame's children.
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.top_depth + self.frames.len()
    }

    /// Shows `look` each open child of the last frame, with its number. Returns the score that
    /// those children were made for.
    pub(super) fn look_at_children(&mut self, mut look: impl FnMut(u32, &Node<S>)) -> i64 {
        let frame = &self.frames[self.frames.len() - 1];
        for child in frame.open {
            let step = &mut self.moves[frame.start + child as usize];
            let undo = self.mover.make(&mut self.node, step);
            look(child, &self.node);
            self.mover.undo(&mut self.node, step, undo);
        }
        frame.best
    }

    /// Leaves the last frame only its children before the one numbered `end`.
    pub(super) fn keep_children_before(&mut self, end: u32) {
        if let Some(frame) = self.frames.last_mut() {
            frame.open = Children::between(0, end);
        }
    }

    /// Takes away every other open child, beginning with the one nearest the root, as
    /// [`Stack::split`](super::stack::Stack::split) does. The last one is never given.
    pub(super) fn split(&mut self) -> Option<Vec<Level>> {
        self.pass_closed_frames();
        let (mut end, mut open) = (self.first_open, 0);
        while end < self.frames.len() && open < MOST_PENDING {
            open += self.frames[end].open.len();
            end += 1;
        }
        if open < 2 {
            return None;
        }
        let (mut levels, mut is_given) = (self.levels(end), true);
        for (frame, level) in self.frames.iter_mut().zip(&mut levels) {
            level.open = frame.open.split(&mut is_given);
        }
        Some(trimmed(levels))
    }

    /// All the open work, if there is any.
    pub(super) fn open_work(&self) -> Option<Vec<Level>> {
        let levels = trimmed(self.levels(self.frames.len()));
        (self.is_top_open || !levels.is_empty()).then_some(levels)
    }

    /// Gives up its share of the memory for stacks, which others may be waiting for.
    pub(super) fn rest(&mut self) {
        self.quota = Quota::new(self.context);
    }

    /// The bound of the open work in `levels`, which lie on the cursor's path.
    ///
    /// A node's bound covers all the levels below it, so few need a look. Their moves are made on
    /// the way back down from the top.
    pub(super) fn bound_of(&mut self, levels: &[Level]) -> S::Bound {
        let mut entries = Vec::with_capacity(self.frames.len());
        for at in (0..self.frames.len()).rev() {
            let entry = self.frames[at].entry.take();
            entries.push(entry.as_ref().map(|&(place, _)| place));
            self.undo(entry);
        }
        let mut most = levels.is_empty().then(|| self.search.bound(&self.node));
        let patience = Patience::begin();
        for (at, frame) in self.frames.iter_mut().enumerate() {
            let mut make = |place: usize| {
                (
                    place,
                    self.mover.make(&mut self.node, &mut self.moves[place]),
                )
            };
            frame.entry = entries.pop().flatten().map(&mut make);
            for child in levels.get(at).map_or(Children::NONE, |level| level.open) {
                if most >= Some(frame.bound) || patience.is_spent() {
                    most = most.max(Some(frame.bound));
                    break;
                }
                let step = &mut self.moves[frame.start + child as usize];
                let undo = self.mover.make(&mut self.node, step);
                most = most.max(Some(self.search.bound(&self.node).min(frame.bound)));
                self.mover.undo(&mut self.node, step, undo);
            }
        }
        most.unwrap_or_else(|| self.search.bound(&self.node))
    }

    fn levels(&self, end: usize) -> Vec<Level> {
        let level = |(at, frame): (usize, &Frame<_, _>)| Level {
            best: frame.best,
            child: self.child_of(at),
            open: frame.open,
        };
        self.frames[..end].iter().enumerate().map(level).collect()
    }

    /// The number of the child by which the path leaves the frame `at`, or 0 for the last.
    fn child_of(&self, at: usize) -> u32 {
        let entry = self.frames.get(at + 1).and_then(|next| next.entry.as_ref());
        entry.map_or(0, |(place, _)| (place - self.frames[at].start) as u32)
    }

    fn pass_closed_frames(&mut self) {
        while self.first_open + 1 < self.frames.len()
            && self.frames[self.first_open].open.len() == 0
        {
            self.first_open += 1;
        }
    }
}

/// Ends the path at its last level with open children.
fn trimmed(mut levels: Vec<Level>) -> Vec<Level> {
    while levels.pop_if(|level| level.open.len() == 0).is_some() {}
    levels
}

#[cold]
fn too_wide(context: &Context) {
    context.abandon(Refusal::new(format!(
        "a node has more than {MOST_CHILDREN} children, which is the limit of this engine"
    )));
}

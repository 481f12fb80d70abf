//! The [`Cursor`] of one tree and goal.

use super::Tree;
use super::cursor::{Cursor, Pause, trimmed};
use super::limits::{MOST_CHILDREN, too_deep, too_wide};
use super::mover::Mover;
use super::patience::Patience;
use super::piece::{Children, Level};
use super::poll::Alone;
use super::search::{Node, Search, Step, Totals};
use super::stack::{MOST_PENDING, Pending};
use super::walk::walk;
use crate::parallel::Quota;
use crate::{Claim, Context, Value};

const CHANGED: &str = "a node's children differ from one visit to the next";

pub(super) struct TypedCursor<'a, S: Search, M: Mover<Node<S>>> {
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

/// The place in `moves` of the move that led to a node, and how to undo it. The top has none.
type Entry<U> = Option<(usize, U)>;

/// A node on the path.
struct Frame<U, B> {
    entry: Entry<U>,
    /// The place of its own first move.
    start: usize,
    best: i64,
    bound: B,
    open: Children,
}

impl<'a, S: Search, M: Mover<Node<S>>> TypedCursor<'a, S, M> {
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
        (self.is_top_open, self.first_open) = (true, 0);
    }

    /// Visits the top, which must be open.
    #[inline(never)]
    fn visit_top(&mut self) -> Pause {
        self.is_top_open = false;
        let (search, node, totals) = (self.search, &self.node, &mut self.totals);
        match search.tree().enter(
            #[inline(always)]
            || search.visit(node, totals),
        ) {
            Step::Descend(bound) => self.descend_apart(None, bound, search.best()),
            Step::Stop => Pause::Over,
            Step::Skip | Step::SkipSiblings => Pause::Open,
        }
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
        let entry = Some((place, undo));
        let step = self.search.visit(&self.node, totals);
        if let Step::Descend(bound) = step {
            let (start, best) = (self.moves.len(), self.search.best());
            self.list(best);
            return self.descend(entry, start, bound, best);
        }
        self.undo(entry);
        match (step, self.frames.last_mut()) {
            (Step::Stop, _) => return Pause::Over,
            (Step::SkipSiblings, Some(parent)) => parent.open = Children::NONE,
            _ => {}
        }
        Pause::Open
    }

    /// Lists the moves of the node that `entry` has just led to, and descends, outside the main loop.
    #[inline(never)]
    fn descend_apart(&mut self, entry: Entry<M::Undo>, bound: S::Bound, best: i64) -> Pause {
        let start = self.moves.len();
        self.list_apart(best);
        self.descend(entry, start, bound, best)
    }

    /// Gives the node that `entry` has just led to a frame if it has moves, which begin at `start`.
    /// If not, it leaves the node again.
    #[inline(always)]
    fn descend(
        &mut self,
        entry: Entry<M::Undo>,
        start: usize,
        bound: S::Bound,
        best: i64,
    ) -> Pause {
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

    /// The one copy of [`list`](Self::list) outside the main loop.
    #[inline(never)]
    fn list_apart(&mut self, best: i64) {
        let search = self.search;
        search.tree().enter(
            #[inline(always)]
            || self.list(best),
        );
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
    fn undo(&mut self, entry: Entry<M::Undo>) {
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

    /// The bound of the open work in `levels`, as a score.
    ///
    /// A node's bound covers all the levels below it, so few need a look. Their moves are made on
    /// the way back down from the top.
    #[inline(never)]
    pub(super) fn score_bound(&mut self, levels: &[Level]) -> S::Bound {
        let mut entries = Vec::with_capacity(self.frames.len());
        for at in (0..self.frames.len()).rev() {
            let entry = self.frames[at].entry.take();
            entries.push(entry.as_ref().map(|&(place, _)| place));
            self.undo(entry);
        }
        let mut most = levels
            .is_empty()
            .then(|| self.search.bound_apart(&self.node));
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
                most = most.max(Some(self.search.bound_apart(&self.node).min(frame.bound)));
                self.mover.undo(&mut self.node, step, undo);
            }
        }
        most.unwrap_or_else(|| self.search.bound_apart(&self.node))
    }

    #[inline(never)]
    fn first_levels(&self, end: usize) -> Vec<Level> {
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

impl<S: Search, M: Mover<Node<S>>> Cursor for TypedCursor<'_, S, M> {
    fn totals(&mut self) -> &mut Totals {
        &mut self.totals
    }

    fn best(&self) -> i64 {
        self.search.best()
    }

    fn raise_best(&self, score: i64) {
        self.search.raise_best(score);
    }

    fn is_at_top(&self) -> bool {
        self.is_top_open
    }

    fn levels(&self) -> Vec<Level> {
        self.first_levels(self.frames.len())
    }

    #[inline(never)]
    fn start(&mut self, levels: &[Level]) -> u64 {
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
            self.list_apart(best);
            let (count, last) = (self.moves.len() - start, levels[at].open.last());
            assert!(last.is_none_or(|last| (last as usize) < count), "{CHANGED}");
            self.frames.push(Frame {
                entry,
                start,
                best,
                bound: self.search.bound_apart(&self.node),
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

    #[inline(never)]
    fn run(&mut self, until: u64) -> Pause {
        if self.is_top_open {
            let pause = self.visit_top();
            if pause == Pause::Over || self.totals.nodes >= until {
                return pause;
            }
        }
        let search = self.search;
        search.tree().enter(
            #[inline(always)]
            || {
                // A local copy can stay in registers.
                let mut totals = self.totals;
                let pause = loop {
                    let pause = self.try_next_child(&mut totals);
                    if pause != Pause::Open || totals.nodes >= until {
                        break pause;
                    }
                };
                self.totals = totals;
                pause
            },
        )
    }

    fn walk_next_child(&mut self, poll: &mut Alone<'_>) -> Option<bool> {
        let place = self.next_place()?;
        let undo = self.mover.make(&mut self.node, &mut self.moves[place]);
        let (node, depth) = (self.node.clone(), self.depth());
        self.undo(Some((place, undo)));
        let (work, claim) = (vec![Pending { node, depth }], &mut Claim::default());
        Some(walk(
            self.search,
            self.context,
            work,
            claim,
            &mut self.totals,
            poll,
        ))
    }

    fn enter_last(&mut self, best: i64, open: Option<u32>) -> Pause {
        let depth = self.frames.len();
        let entry = self.frames.last().map(|frame| {
            let place = frame.start + frame.open.last_taken() as usize;
            let undo = self.mover.make(&mut self.node, &mut self.moves[place]);
            (place, undo)
        });
        let pause = self.descend_apart(entry, self.search.bound_apart(&self.node), best);
        if let Some(open) = open {
            let frame = self.frames.get_mut(depth).expect(CHANGED);
            let count = frame.open.len() as u32;
            frame.open = Children::between(count.checked_sub(open).expect(CHANGED), count);
        }
        pause
    }

    fn split(&mut self) -> Option<Vec<Level>> {
        self.pass_closed_frames();
        let (mut end, mut open) = (self.first_open, 0);
        while end < self.frames.len() && open < MOST_PENDING {
            open += self.frames[end].open.len();
            end += 1;
        }
        if open < 2 {
            return None;
        }
        let (mut levels, mut is_given) = (self.first_levels(end), true);
        for (frame, level) in self.frames.iter_mut().zip(&mut levels) {
            level.open = frame.open.split(&mut is_given);
        }
        Some(trimmed(levels))
    }

    fn bound_of(&mut self, levels: &[Level]) -> Option<Value> {
        if S::HAS_BOUNDS {
            return Some(S::value_of(self.score_bound(levels)));
        }
        None
    }

    fn rest(&mut self) {
        self.quota = Quota::new(self.context);
    }
}

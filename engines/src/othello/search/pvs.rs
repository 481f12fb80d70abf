//! The principal variation search: a hash table, ordered moves, and null windows after the first.

use std::cmp::Reverse;

use super::alpha_beta::AlphaBeta;
use super::entry::Entry;
use crate::Cancelled;
use crate::othello::crew::{self, Best, Offer, Searcher, Seat};
use crate::othello::eval::finished_value;
use crate::othello::stop::Stop;
use crate::othello::table::Table;
use crate::othello::{Board, Evaluation, MoveOrdering, Square};

/// Up to these depths the textbook search is faster: ordering and hashing cost more than they save.
/// Near the end of the game there are fewer moves, so that holds for longer.
const MAX_PLAIN_DEPTH: u32 = 1;
const MAX_PLAIN_EMPTIES: u32 = 5;

/// From these depths a subtree takes long enough to be worth handing to another thread.
const MIN_SHARED_DEPTH: u32 = 4;
const MIN_SHARED_EMPTIES: u32 = 12;

/// Under a wide window the next few brothers often raise alpha, which would waste what helpers had
/// searched under the old one. So these wait too, while the helpers work below them.
const PRINCIPAL_PATIENCE: usize = 2;

/// Which nodes a worker offers to the rest of its crew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    Root,
    AnyNode,
}

/// A move, ready to search.
#[derive(Clone, Copy)]
pub(super) struct Child<B> {
    board: B,
    square: Square,
    depth: u32,
    priority: i32,
}

/// One worker of the search.
pub(super) struct Pvs<'a, B, E, O> {
    table: &'a Table<Entry>,
    ordering: O,
    plain: AlphaBeta<E, (), true>,
    seat: Seat<Child<B>, Square>,
    sharing: Sharing,
    /// How far to rotate the younger brothers, so that workers who share only a table drift apart.
    pub(super) rotation: usize,
    /// Empty move lists, kept for their capacity.
    spare_lists: Vec<Vec<Child<B>>>,
}

impl<'a, B: Board, E: Evaluation, O: MoveOrdering> Pvs<'a, B, E, O> {
    pub(super) fn new(
        table: &'a Table<Entry>,
        (evaluation, ordering): (E, O),
        stop: &Stop,
        seat: Seat<Child<B>, Square>,
        sharing: Sharing,
    ) -> Self {
        Self {
            table,
            ordering,
            plain: AlphaBeta {
                evaluation,
                lines: (),
                stop: stop.clone(),
                nodes: 0,
            },
            seat,
            sharing,
            rotation: 0,
            spare_lists: Vec::new(),
        }
    }

    /// The value of `board` and a move that reaches it. The mover must have a square to play, and
    /// `depth` must be from 1 to the number of empty squares.
    pub(super) fn root(
        &mut self,
        board: &B,
        depth: u32,
        window: (i32, i32),
    ) -> Result<Best<Square>, Cancelled> {
        self.plain.nodes += 1;
        self.expand(board, depth, window, true)
    }

    /// The fail-soft value of `board`, at a `depth` of at most its empty squares.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        board: &B,
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Cancelled> {
        if depth <= MAX_PLAIN_DEPTH || board.empties() <= MAX_PLAIN_EMPTIES {
            return self.plain.value(board, 0, depth, (alpha, beta));
        }
        self.seat.check()?;
        self.plain.nodes += 1;
        if board.can_move() {
            return Ok(self.expand(board, depth, (alpha, beta), false)?.value);
        }
        if !board.passed().can_move() {
            return Ok(finished_value(board));
        }
        self.plain.nodes += 1;
        Ok(-self
            .expand(&board.passed(), depth, (-beta, -alpha), false)?
            .value)
    }

    #[inline]
    fn expand(
        &mut self,
        board: &B,
        depth: u32,
        window: (i32, i32),
        is_root: bool,
    ) -> Result<Best<Square>, Cancelled> {
        board.enter(
            #[inline(always)]
            move || {
                let key = board.key();
                let entry = self.table.probe(key.as_ref());
                if let Some(known) = entry.and_then(|entry| entry.decides(depth, window)) {
                    return Ok(known);
                }
                let mut children = self.spare_lists.pop().unwrap_or_default();
                self.list_children(&mut children, board, depth, entry.map(|entry| entry.square));
                let offer = self.offer(board, depth, window, is_root);
                let best = self.try_children(&children, window, offer);
                children.clear();
                self.spare_lists.push(children);

                let best = best?;
                self.table
                    .store(key.as_ref(), |old| Entry::merge(old, depth, window, best));
                Ok(best)
            },
        )
    }

    #[inline(always)]
    fn list_children(
        &self,
        children: &mut Vec<Child<B>>,
        board: &B,
        depth: u32,
        remembered: Option<Square>,
    ) {
        for square in board.moves() {
            let board = board.after(square);
            if depth > MAX_PLAIN_DEPTH + 1 {
                self.table.prefetch(board.key().as_ref());
            }
            let priority = match remembered {
                Some(first) if first == square => i32::MAX,
                _ => self.ordering.priority(square, &board),
            };
            children.push(Child {
                board,
                square,
                depth: depth - 1,
                priority,
            });
        }
        children.sort_by_key(|child| Reverse(child.priority));
        if self.rotation > 0 && children.len() > 2 && depth >= MIN_SHARED_DEPTH {
            let younger = &mut children[1..];
            younger.rotate_left(
                (self.rotation * younger.len() / 2 + self.rotation / 2) % younger.len(),
            );
        }
    }

    #[inline(always)]
    fn try_children(
        &mut self,
        children: &[Child<B>],
        (alpha, beta): (i32, i32),
        offer: Option<Offer>,
    ) -> Result<Best<Square>, Cancelled> {
        let eldest = self.try_child(&children[0], alpha, beta)?;
        if eldest.value >= beta {
            return Ok(eldest);
        }
        crew::younger_brothers(self, &children[1..], (alpha, beta), eldest, offer)
    }

    #[inline(always)]
    fn offer(
        &self,
        board: &B,
        depth: u32,
        (alpha, beta): (i32, i32),
        is_root: bool,
    ) -> Option<Offer> {
        let large = depth >= MIN_SHARED_DEPTH && board.empties() >= MIN_SHARED_EMPTIES;
        let after = match self.sharing {
            Sharing::Root if !is_root => return None,
            Sharing::AnyNode if beta - alpha > 1 => PRINCIPAL_PATIENCE,
            Sharing::Root | Sharing::AnyNode => 0,
        };
        large.then_some(Offer { depth, after })
    }
}

impl<B: Board, E: Evaluation, O: MoveOrdering> Searcher for Pvs<'_, B, E, O> {
    type Child = Child<B>;
    type Move = Square;

    #[inline(always)]
    fn seat(&mut self) -> &mut Seat<Child<B>, Square> {
        &mut self.seat
    }

    fn nodes(&self) -> u64 {
        self.plain.nodes
    }

    #[inline(always)]
    fn try_child(
        &mut self,
        child: &Child<B>,
        alpha: i32,
        beta: i32,
    ) -> Result<Best<Square>, Cancelled> {
        let value = -self.value(&child.board, child.depth, (-beta, -alpha))?;
        Ok(Best {
            value,
            played: child.square,
        })
    }
}

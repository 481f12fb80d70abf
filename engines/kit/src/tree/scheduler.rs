//! A way to share work that is written once, and then runs on any tree and goal.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use super::Tree;
use super::cursor::{Cursor, Pause};
use super::effort::Effort;
use super::piece::{Level, Piece};
use super::search::{Node, Search};
use super::stack::Pending;
use super::typed_cursor::TypedCursor;
use crate::parallel::{Pace, Polls};
use crate::{Cancelled, Claim, Context, Description, Parameters, Refusal};

/// Decides which worker searches which [`Piece`] of a tree. It never sees a node, so it serves every
/// tree and goal. [`TreeEngines::scheduled`](super::TreeEngines::scheduled) makes an engine of it.
///
/// Start the workers with [`Context::broadcast`] and wait only in [`Context::wait_until`], and the
/// scheduler can be simulated too.
pub trait Scheduler: Send + Sync + 'static {
    /// The engine's name, idea and parameters.
    fn describe(&self) -> Description;

    /// Has workers search `root` and all that is split from it, until the `search` is over.
    ///
    /// # Errors
    /// A parameter is wrong. Check them before any search.
    fn run(
        &self,
        search: &dyn SharedSearch,
        root: Piece,
        parameters: &Parameters,
        context: &Context,
    ) -> Result<(), Refusal>;
}

/// A search of some tree, for some goal, as a [`Scheduler`] sees it.
pub trait SharedSearch: Sync {
    /// Makes a worker's walker. Drop it before the scheduler returns.
    fn walker(&self) -> Box<dyn Walker + '_>;

    /// Whether every piece is finished, a solution has ended the search, or it was cancelled.
    fn is_over(&self) -> bool;

    /// About how long a node takes.
    fn pace(&self) -> Pace;

    /// Adds to one of the outcome's counters. `tasks` counts the pieces that were started.
    fn count(&self, counter: &'static str, more: u64);
}

/// One worker's depth-first search. It reports its nodes to the virtual clock, and keeps the bound.
pub trait Walker {
    /// Takes up a piece, which costs a node for each level that its path does not share with the last.
    ///
    /// # Panics
    /// If the walker still has work.
    fn start(&mut self, piece: Piece);

    /// Searches about so many `nodes` more. Returns whether it then still has work, and the search
    /// goes on. Hold no lock meanwhile.
    fn advance(&mut self, nodes: u64) -> bool;

    /// Gives away about half of its work, unless only one subtree is left.
    fn split(&mut self) -> Option<Piece>;

    /// Gives away all of its work, if it has any.
    fn suspend(&mut self) -> Option<Piece>;
}

/// Has `schedule` search the subtree of `top`. `spends` says whether the nodes go on the virtual
/// clock, which they must not if the caller reports them.
pub(super) fn run<S: Search>(
    search: &S,
    context: &Context,
    top: Pending<Node<S>>,
    spends: bool,
    schedule: &Schedule<'_>,
) -> Effort {
    let claim = search.claim(context, &top.node);
    let cursor = || -> Box<dyn Cursor> {
        let mover = search.tree().mover();
        Box::new(TypedCursor::new(search, context, mover, top.clone()))
    };
    share(context, S::Tree::PACE, &cursor, claim, spends, schedule)
}

type Schedule<'a> = dyn Fn(&dyn SharedSearch, Piece) -> Result<(), Refusal> + 'a;
type NewCursor<'a> = dyn Fn() -> Box<dyn Cursor + 'a> + Sync + 'a;

/// The part of [`run`] that is the same for every tree.
fn share<'a>(
    context: &'a Context,
    pace: Pace,
    new_cursor: &'a NewCursor<'a>,
    claim: Claim,
    spends: bool,
    schedule: &Schedule<'_>,
) -> Effort {
    let levels = Vec::new();
    let root = Piece { levels, claim };
    let team = Team {
        context,
        pace,
        new_cursor,
        spends,
        unfinished: AtomicUsize::new(1),
        is_over: AtomicBool::new(false),
        effort: Mutex::new(Effort::none()),
    };
    let refusal = schedule(&team, root).err().or_else(|| {
        let reason = "the scheduler returned while a piece of work was still open";
        (!team.is_over()).then(|| Refusal::new(reason))
    });
    if let Some(refusal) = refusal {
        let Cancelled = context.abandon(refusal);
    }
    (team.effort.into_inner()).unwrap_or_else(PoisonError::into_inner)
}

/// What the walkers share.
struct Team<'a> {
    context: &'a Context,
    pace: Pace,
    new_cursor: &'a NewCursor<'a>,
    spends: bool,
    /// The pieces that are waiting or being searched.
    unfinished: AtomicUsize,
    is_over: AtomicBool,
    effort: Mutex<Effort>,
}

impl Team<'_> {
    fn finish_piece(&self) {
        if self.unfinished.fetch_sub(1, SeqCst) == 1 {
            self.is_over.store(true, SeqCst);
        }
    }

    fn add(&self, effort: &Effort) {
        *self.effort.lock().unwrap_or_else(PoisonError::into_inner) += effort;
    }
}

impl SharedSearch for Team<'_> {
    fn walker(&self) -> Box<dyn Walker + '_> {
        Box::new(Walking {
            cursor: (self.new_cursor)(),
            team: self,
            claim: None,
            polls: Polls::new(self.pace, self.context),
            due: 0,
            tasks: 0,
        })
    }

    fn is_over(&self) -> bool {
        self.is_over.load(SeqCst) || self.context.cancel().is_raised()
    }

    fn pace(&self) -> Pace {
        self.pace
    }

    fn count(&self, counter: &'static str, more: u64) {
        self.add(&Effort::new(&[], &[(counter, more)]));
    }
}

struct Walking<'t, 'a> {
    cursor: Box<dyn Cursor + 'a>,
    team: &'t Team<'a>,
    /// Of the present piece, if there is one.
    claim: Option<Claim>,
    polls: Polls,
    /// The node count at the next poll.
    due: u64,
    tasks: u64,
}

impl Walking<'_, '_> {
    fn update_claim(&mut self, is_stopping: bool) {
        if let Some(claim) = &mut self.claim {
            claim.update(is_stopping, || self.cursor.open_bound());
        }
    }

    fn piece(&mut self, levels: Vec<Level>, mut claim: Claim) -> Piece {
        claim.update(true, || self.cursor.bound_of(&levels));
        Piece { levels, claim }
    }

    fn finish(&mut self) {
        if let Some(mut claim) = self.claim.take() {
            claim.finish();
            self.cursor.rest();
            self.team.finish_piece();
        }
    }
}

impl Walker for Walking<'_, '_> {
    fn start(&mut self, piece: Piece) {
        let is_free = self.claim.is_none() || self.team.is_over();
        assert!(is_free, "a walker was given a piece while it still had one");
        self.update_claim(true);
        let replayed = self.cursor.start(&piece.levels);
        self.claim = Some(piece.claim);
        self.tasks += 1;
        if replayed > 0 {
            self.team.context.spend_overhead(replayed);
        }
    }

    fn advance(&mut self, nodes: u64) -> bool {
        let end = self.cursor.nodes().saturating_add(nodes.max(1));
        while self.claim.is_some() {
            let before = self.cursor.nodes();
            if before >= self.due {
                if self.team.is_over() {
                    break;
                }
                self.due = before + self.polls.next_interval();
                self.update_claim(false);
            }
            if before >= end {
                return true;
            }
            let pause = self.cursor.run(end.min(self.due));
            if self.team.spends {
                self.team.context.spend(self.cursor.nodes() - before);
            }
            match pause {
                Pause::Open => {}
                Pause::Done => self.finish(),
                Pause::Over => {
                    self.team.is_over.store(true, SeqCst);
                    break;
                }
            }
        }
        false
    }

    fn split(&mut self) -> Option<Piece> {
        let claim = self.claim.as_ref()?;
        let levels = self.cursor.split()?;
        self.team.unfinished.fetch_add(1, SeqCst);
        Some(self.piece(levels, claim.clone()))
    }

    fn suspend(&mut self) -> Option<Piece> {
        let Some(levels) = self.cursor.open_work() else {
            self.finish();
            return None;
        };
        let claim = self.claim.take()?;
        self.cursor.rest();
        Some(self.piece(levels, claim))
    }
}

impl Drop for Walking<'_, '_> {
    fn drop(&mut self) {
        // After a panic the node may be half changed.
        if !std::thread::panicking() {
            match self.cursor.open_work() {
                Some(_) => self.update_claim(true),
                None => self.finish(),
            }
        }
        (self.team).add(&Effort::new(
            &[*self.cursor.totals()],
            &[("tasks", self.tasks)],
        ));
    }
}

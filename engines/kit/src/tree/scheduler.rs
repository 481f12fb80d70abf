//! A way to share work that is written once, and then runs on any tree and goal.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use super::Tree;
use super::cursor::{Cursor, Pause};
use super::effort::Effort;
use super::in_place::Mover;
use super::piece::{Level, Piece};
use super::search::{Node, Search};
use super::stack::Pending;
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
    schedule: &dyn Fn(&dyn SharedSearch, Piece) -> Result<(), Refusal>,
) -> Effort {
    let root = Piece {
        levels: Vec::new(),
        claim: search.claim(context, &top.node),
    };
    let team = Team {
        context,
        spends,
        unfinished: AtomicUsize::new(1),
        is_over: AtomicBool::new(false),
        effort: Mutex::new(Effort::none()),
    };
    let shared = Shared { search, top, team };
    let refusal = schedule(&shared, root).err().or_else(|| {
        let reason = "the scheduler returned while a piece of work was still open";
        (!shared.is_over()).then(|| Refusal::new(reason))
    });
    if let Some(refusal) = refusal {
        let Cancelled = context.abandon(refusal);
    }
    (shared.team.effort.into_inner()).unwrap_or_else(PoisonError::into_inner)
}

/// What the walkers share, whatever the tree.
struct Team<'a> {
    context: &'a Context,
    spends: bool,
    /// The pieces that are waiting or being searched.
    unfinished: AtomicUsize,
    is_over: AtomicBool,
    effort: Mutex<Effort>,
}

impl Team<'_> {
    fn is_over(&self) -> bool {
        self.is_over.load(SeqCst) || self.context.cancel().is_raised()
    }

    fn finish_piece(&self) {
        if self.unfinished.fetch_sub(1, SeqCst) == 1 {
            self.is_over.store(true, SeqCst);
        }
    }

    fn add(&self, effort: &Effort) {
        *self.effort.lock().unwrap_or_else(PoisonError::into_inner) += effort;
    }
}

struct Shared<'a, S: Search> {
    search: &'a S,
    top: Pending<Node<S>>,
    team: Team<'a>,
}

impl<S: Search> SharedSearch for Shared<'_, S> {
    fn walker(&self) -> Box<dyn Walker + '_> {
        let (context, mover) = (self.team.context, self.search.tree().mover());
        Box::new(Walking {
            cursor: Cursor::new(self.search, context, mover, self.top.clone()),
            team: &self.team,
            claim: None,
            polls: Polls::new(S::Tree::PACE, context),
            due: 0,
            tasks: 0,
        })
    }

    fn is_over(&self) -> bool {
        self.team.is_over()
    }

    fn pace(&self) -> Pace {
        S::Tree::PACE
    }

    fn count(&self, counter: &'static str, more: u64) {
        self.team.add(&Effort::new(&[], &[(counter, more)]));
    }
}

struct Walking<'a, S: Search, M: Mover<Node<S>>> {
    cursor: Cursor<'a, S, M>,
    team: &'a Team<'a>,
    /// Of the present piece, if there is one.
    claim: Option<Claim>,
    polls: Polls,
    /// The node count at the next poll.
    due: u64,
    tasks: u64,
}

impl<S: Search, M: Mover<Node<S>>> Walking<'_, S, M> {
    fn update_claim(&mut self, is_stopping: bool) {
        if let Some(claim) = &mut self.claim {
            claim.update(is_stopping, || {
                let levels = self.cursor.open_work()?;
                Some(S::value_of(self.cursor.bound_of(&levels)))
            });
        }
    }

    fn piece(&mut self, levels: Vec<Level>, mut claim: Claim) -> Piece {
        claim.update(true, || Some(S::value_of(self.cursor.bound_of(&levels))));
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

impl<S: Search, M: Mover<Node<S>>> Walker for Walking<'_, S, M> {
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
        let end = self.cursor.totals.nodes.saturating_add(nodes.max(1));
        while self.claim.is_some() {
            let before = self.cursor.totals.nodes;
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
                self.team.context.spend(self.cursor.totals.nodes - before);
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

impl<S: Search, M: Mover<Node<S>>> Drop for Walking<'_, S, M> {
    fn drop(&mut self) {
        // After a panic the node may be half changed.
        if !std::thread::panicking() {
            match self.cursor.open_work() {
                Some(_) => self.update_claim(true),
                None => self.finish(),
            }
        }
        (self.team).add(&Effort::new(
            &[self.cursor.totals],
            &[("tasks", self.tasks)],
        ));
    }
}

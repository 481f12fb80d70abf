//! What an engine's loop talks to.

use std::mem;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed, Ordering::SeqCst};

use super::incumbent::Incumbent;
use super::message::Effort;
use super::seat::Seat;
use super::snapshot::{Packed, Solution, Sums};
use super::words::{Portable, Words};
use crate::parallel::steal;
use crate::{Answer, Claim, Context};

/// One worker of a [`Search`](super::Search). The `nodes` that its methods take are all that it has
/// searched so far.
pub struct Worker<'a, W> {
    context: &'a Context,
    /// It steals from the workers of its own machine.
    local: steal::Worker<'a, (W, Claim)>,
    /// `None` outside a cluster.
    seat: Option<Seat<'a>>,
    incumbent: &'a Incumbent<'a>,
    /// On the present piece of work.
    claim: Claim,
    must_leave: bool,
    left: Vec<Packed>,
    /// What it has added up since it last passed its sums on to the machine.
    sums: Sums,
    /// Its node count at that time.
    passed_nodes: u64,
}

impl<'a, W: Portable> Worker<'a, W> {
    pub(super) fn new(
        context: &'a Context,
        local: steal::Worker<'a, (W, Claim)>,
        seat: Option<Seat<'a>>,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        Self {
            context,
            local,
            seat,
            incumbent,
            claim: Claim::default(),
            must_leave: false,
            left: Vec::new(),
            sums: Sums::default(),
            passed_nodes: 0,
        }
    }

    /// Ends the present piece of work, and waits for another. `None` means that the search is over.
    ///
    /// # Panics
    /// If [`attend`](Self::attend) has told the worker to [`leave`](Self::leave) its work, and it has not.
    #[inline(never)]
    pub fn next_work(&mut self, nodes: u64) -> Option<W> {
        assert!(
            !self.must_leave,
            "a worker has dropped its work; it must `leave` it"
        );
        // The piece may have been cut short, and then its claim must stand.
        if self.seat.is_some() || !self.context.cancel().is_raised() {
            self.claim.finish();
        }
        let work;
        (work, self.claim) = match self.seat {
            Some(_) => self.next_in_cluster(nodes)?,
            None => self.local.next_work(nodes)?,
        };
        Some(work)
    }

    fn next_in_cluster(&mut self, nodes: u64) -> Option<(W, Claim)> {
        let effort = self
            .local
            .member
            .end_piece(nodes)
            .then(|| self.take_effort());
        let seat = self.seat.as_mut()?;
        if let Some(effort) = effort {
            seat.end(effort, mem::take(&mut self.left));
        }
        while !seat.is_over() {
            let work = match seat.take() {
                Some(Packed { bound, work }) => {
                    let bound = bound.or(seat.machine.surroundings.root_bound);
                    let claim = bound.map(|bound| Claim::new(self.context, || bound));
                    Some((W::read(&work.0), claim.unwrap_or_default()))
                }
                None => {
                    (self.local.steal_unless(&mut || seat.has_news())).inspect(|_| seat.begin())
                }
            };
            if work.is_some() {
                self.local.member.begin_piece(nodes);
                return work;
            }
        }
        None
    }

    /// Whether it is time to [`attend`](Self::attend). Ask at every node: it is one load.
    #[inline(always)]
    pub fn is_due(&self, nodes: u64) -> bool {
        self.local.is_due(nodes)
    }

    /// Serves thieves, near and far, and returns whether the worker may go on. If not, it must
    /// [`leave`](Self::leave) its work.
    ///
    /// `split` takes about half of the worker's unexplored work off its stack, or returns `None`.
    /// It must leave the worker something, or two workers could pass one node back and forth.
    #[cold]
    pub fn attend(&mut self, nodes: u64, mut split: impl FnMut() -> Option<W>) -> bool {
        self.must_leave = !self.serve(nodes, &mut split);
        !self.must_leave
    }

    #[inline(never)]
    fn serve(&mut self, nodes: u64, split: &mut dyn FnMut() -> Option<W>) -> bool {
        let (seat, claim) = (self.seat.as_ref(), &self.claim);
        let goes_on = self.local.attend(nodes, || {
            let gift = seat
                .is_none_or(|seat| !seat.is_pausing())
                .then(&mut *split)??;
            seat.inspect(|seat| seat.hand_over());
            Some((gift, claim.clone()))
        });
        let Some(seat) = &mut self.seat else {
            return goes_on;
        };
        if seat.owes_share() {
            seat.contribute(split().map(|work| pack(&work, claim)));
        }
        !seat.is_pausing()
    }

    /// Hands in all that the worker has not done, any node that it has taken but not visited
    /// included. The last piece is taken up first. Go on with [`next_work`](Self::next_work), since
    /// the work comes back after a snapshot. Outside a cluster, `open` is not called.
    pub fn leave(&mut self, open: impl FnOnce() -> Vec<W>) {
        self.must_leave = false;
        match self.seat {
            Some(_) => (self.left).extend(open().iter().map(|work| pack(work, &self.claim))),
            // A claim that is dropped stands.
            None => self.claim = Claim::default(),
        }
    }

    /// The claim on the present piece of work. Update it before leaving that.
    pub fn claim(&mut self) -> &mut Claim {
        &mut self.claim
    }

    /// The score to beat, as far as this machine knows. Only read it.
    pub fn best(&self) -> &'a AtomicI64 {
        &self.incumbent.score
    }

    /// Hands in a solution. A higher score is a better one.
    pub fn improve(&self, score: i64, witness: Vec<u32>) {
        let witness = Words(witness);
        if self.incumbent.offer(Solution { score, witness })
            && let Some(seat) = &self.seat
        {
            seat.machine.has_improved.store(true, SeqCst);
        }
    }

    /// Ends the search for all workers, as when one has found what all were looking for.
    pub fn stop_all(&self) {
        match &self.seat {
            Some(seat) => seat.stop_all(),
            None => self.local.stop_all(),
        }
    }

    /// Adds to the search's count, for the present piece of work.
    pub fn add(&mut self, count: impl Into<Answer>) {
        self.sums.count += count.into();
    }

    /// Notes that the present piece of work had a node of this cost, which was over the limit.
    pub(crate) fn cut_off(&mut self, cost: u32) {
        self.sums.add(Sums {
            cut_off: Some(cost),
            ..Sums::default()
        });
    }

    /// Polls, and returns the node count at which to do so again, or `None` if the worker must
    /// [`attend`](Self::attend) now. It suits a stack that takes some effort to make ready for that.
    pub(crate) fn poll(&mut self, nodes: u64) -> Option<u64> {
        let mut has_orders = |seat: &mut Seat<'_>| seat.owes_share() || seat.is_pausing();
        let is_wanted = self.local.is_due(nodes)
            && (self.local.member.poll(nodes) || self.seat.as_mut().is_some_and(&mut has_orders));
        (!is_wanted).then(|| self.local.member.alarm().load(Relaxed))
    }

    /// Ends the worker's part, and returns what it has not passed on to a machine.
    pub(super) fn finish(mut self) -> Effort {
        // A body that returns early must not keep the others waiting for its work.
        if !self.seat.as_ref().is_some_and(Seat::is_over) {
            self.stop_all();
        }
        self.must_leave = false;
        while self.seat.is_some() && self.next_work(self.local.member.nodes()).is_some() {}
        self.take_effort()
    }

    fn take_effort(&mut self) -> Effort {
        let nodes = self.local.member.nodes();
        self.sums.nodes = nodes - mem::replace(&mut self.passed_nodes, nodes);
        Effort {
            sums: mem::take(&mut self.sums),
            counters: self.local.member.take_counters(),
        }
    }
}

pub(super) fn pack(work: &impl Portable, claim: &Claim) -> Packed {
    let mut words = Vec::new();
    work.write(&mut words);
    Packed {
        bound: claim.bound().filter(|bound| bound.to_f64().is_finite()),
        work: Words(words),
    }
}

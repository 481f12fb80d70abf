//! A search that is shared among the workers of one machine, or of many.

use super::incumbent::{Incumbent, Listener};
use super::message::{Effort, Verdict};
use super::seat::Seat;
use super::stage::{self, Found, Start};
use super::words::Portable;
use super::worker::{Worker, pack};
use crate::parallel::Pace;
use crate::parallel::steal::{self, Team};
use crate::{Cancelled, Claim, Context};

/// One stage of an engine's work. Outside a [`Cluster`](super::Cluster) it is plain
/// [work stealing](crate::parallel::steal), and nothing is written as words.
pub struct Search<'a, W> {
    pace: Pace,
    root: W,
    floor: i64,
    claim: Claim,
    listener: Listener<'a>,
    subject: &'a [u64],
}

impl<'a, W: Portable> Search<'a, W> {
    /// A search of all that `root` holds.
    pub fn new(pace: Pace, root: W) -> Self {
        Self {
            pace,
            root,
            floor: i64::MIN,
            claim: Claim::default(),
            listener: &|_, _| {},
            subject: &[],
        }
    }

    /// Looks only for scores above `floor`. The `claim` covers the root. `report` hears of each new
    /// best score with its witness, whether that comes from this machine, another or a snapshot.
    pub fn beating(
        self,
        floor: i64,
        claim: Claim,
        report: &'a (dyn Fn(i64, &[u32]) + Sync),
    ) -> Self {
        Self {
            floor,
            claim,
            listener: report,
            ..self
        }
    }

    /// Names what the set-up has chosen, and what gives the work its meaning, such as a renumbered
    /// graph. A snapshot or a machine with another subject, or another floor, is refused.
    pub fn about(self, subject: &'a [u64]) -> Self {
        Self { subject, ..self }
    }

    /// Runs `body` on every worker. It takes pieces from [`Worker::next_work`] until there are none.
    ///
    /// # Errors
    /// The run was cancelled, on any machine.
    pub fn run(
        self,
        context: &Context,
        body: impl Fn(&mut Worker<'_, W>) + Sync,
    ) -> Result<Found, Cancelled> {
        let verdict = match context.cluster() {
            Some(_) => self.in_cluster(context, &body)?,
            None => self.alone(context, &body),
        };
        Found::of(verdict, context)
    }

    fn alone(self, context: &Context, body: &Body<'_, W>) -> Verdict {
        let team = Team::new(context.threads(), Some((self.root, self.claim)));
        let incumbent = Incumbent::new(self.floor, self.listener);
        let efforts = context.broadcast(|index| {
            let local = steal::Worker::new(context, self.pace, &team, index, index);
            let mut worker = Worker::new(context, local, None, &incumbent);
            body(&mut worker);
            worker.finish()
        });
        let mut effort = Effort::default();
        efforts.into_iter().for_each(|own| effort.add(own));
        Verdict {
            is_finished: !context.cancel().is_raised(),
            effort,
            best: incumbent.solution(),
        }
    }

    fn in_cluster(self, context: &Context, body: &Body<'_, W>) -> Result<Verdict, Cancelled> {
        let sizes = stage::team_sizes(context)?;
        let teams = Vec::from_iter(sizes.iter().map(|&size| Team::new(size, None)));
        let start = Start {
            pace: self.pace,
            root: pack(&self.root, &self.claim),
            floor: self.floor,
            claim: self.claim,
            listener: self.listener,
            subject: self.subject,
        };
        let ring = |team: usize| teams[team].mailboxes.ring();
        stage::run(context, start, &sizes, &ring, &|post| {
            let team = &teams[post.team];
            let local = steal::Worker::new(post.context, self.pace, team, post.place, post.number);
            let seat = Some(Seat::new(post.machine));
            let mut worker = Worker::new(context, local, seat, &post.machine.incumbent);
            body(&mut worker);
            worker.finish();
        })
    }
}

type Body<'a, W> = dyn Fn(&mut Worker<'_, W>) + Sync + 'a;

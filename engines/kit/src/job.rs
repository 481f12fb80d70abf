//! The timed phase of one engine on one instance, and the ways in which it can end.

use crate::{Cancelled, Context, Description, Goal, Outcome, Problem, Refusal, Stopped, Unsolved};

/// A parallel engine may search this many nodes without reporting them to the virtual clock, as
/// it does when an instance is too small to share.
const UNREPORTED_NODES: u64 = 100_000;

/// An engine that is ready to answer one instance. Dropping it frees what was prepared.
pub struct Job<P: Problem> {
    solve: Box<Solve<P>>,
    is_parallel: bool,
    is_exact: bool,
    goal: Option<Goal>,
    spent: bool,
    stopped: Option<Box<Stopped<P::Witness>>>,
}

type Solve<P> = dyn FnMut(&Context) -> Result<Outcome<<P as Problem>::Witness>, Cancelled> + Send;

impl<P: Problem> Job<P> {
    pub(crate) fn new(
        engine: &Description,
        solve: impl FnMut(&Context) -> Result<Outcome<P::Witness>, Cancelled> + Send + 'static,
    ) -> Self {
        Self {
            solve: Box::new(solve),
            is_parallel: engine.parallel,
            is_exact: engine.exact,
            goal: engine.goal,
            spent: false,
            stopped: None,
        }
    }

    /// Runs the timed phase.
    ///
    /// # Errors
    /// The context was cancelled, or the engine abandoned the search.
    /// [`take_stopped`](Self::take_stopped) says which, and what was known by then.
    ///
    /// # Panics
    /// If the engine does, or if called twice: the second call would time a warm table.
    pub fn solve(&mut self, context: &Context) -> Result<Outcome<P::Witness>, Cancelled> {
        assert!(!self.spent, "a job is solved once; prepare it afresh");
        self.spent = true;
        let _recording = context.progress().start_search(self.goal);
        self.attempt(context).map_err(|cause| {
            self.stopped = Some(Box::new(context.progress().stopped(cause)));
            Cancelled
        })
    }

    /// Why [`solve`](Self::solve) failed, and what the search knew by then.
    pub fn take_stopped(&mut self) -> Option<Stopped<P::Witness>> {
        self.stopped.take().map(|stopped| *stopped)
    }

    fn attempt(&mut self, context: &Context) -> Result<Outcome<P::Witness>, Unsolved> {
        let clock = context.simulation().map(|simulation| simulation.start());
        let result = context.recovering(|| (self.solve)(context));
        let halt = context.cancel().take_halt();
        // A failure must end the other ranks with its message, and not as if they were cancelled.
        if let (Some(cluster), None | Some(Unsolved::Cancelled)) = (context.cluster(), &halt) {
            cluster.leave();
        }
        if let Some(cause) = halt {
            return Err(cause);
        }
        let mut outcome = result.map_err(|Cancelled| Unsolved::Cancelled)?;
        context.progress().report_value(outcome.value());
        if self.is_exact {
            context.progress().report_bound(outcome.value());
        }
        if let Some(clock) = clock {
            if self.is_parallel && clock.reported() == 0 && outcome.nodes > UNREPORTED_NODES {
                let reason = "its workers report no nodes through `Context::spend`";
                return Err(Unsolved::NotSimulated(Refusal::new(reason)));
            }
            outcome.schedule = Some(clock.schedule(outcome.nodes));
        }
        Ok(outcome)
    }
}

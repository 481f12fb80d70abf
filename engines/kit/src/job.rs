//! The timed phase of one engine on one instance, and the ways in which it can end.

use std::any::Any;

use crate::simulation::Stopwatch;
use crate::{
    Cancelled, Context, Description, Goal, Outcome, Problem, Refusal, Schedule, Stopped, Unsolved,
    Value,
};

/// A parallel engine may search this many nodes without reporting them to the virtual clock, as
/// it does when an instance is too small to share.
const UNREPORTED_NODES: u64 = 100_000;

/// An engine that is ready to answer one instance. Dropping it frees what was prepared.
pub struct Job<P: Problem> {
    solve: Box<Solve<P>>,
    state: State,
}

type Solve<P> = dyn FnMut(&Context) -> Result<Outcome<<P as Problem>::Witness>, Cancelled> + Send;

impl<P: Problem> Job<P> {
    pub(crate) fn new(engine: &Description, solve: Box<Solve<P>>) -> Self {
        let state = State {
            is_parallel: engine.parallel,
            is_exact: engine.exact,
            goal: engine.goal,
            is_spent: false,
            stopped: None,
        };
        Self { solve, state }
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
        let attempt = self.state.begin(context);
        let mut result = (self.solve)(context);
        if result.is_err() || !attempt.is_plain() {
            let outcome = result.as_mut().ok();
            let figures = outcome.map(|it| (it.value(), it.nodes, &mut it.schedule));
            self.state.end(&attempt, figures)?;
        }
        result
    }

    /// Why [`solve`](Self::solve) failed, and what the search knew by then.
    pub fn take_stopped(&mut self) -> Option<Stopped<P::Witness>> {
        let stopped = *self.state.stopped.take()?;
        let typed = |(value, witness): (_, AnyWitness)| Some((value, *witness.downcast().ok()?));
        Some(Stopped {
            cause: stopped.cause,
            best: stopped.best.and_then(typed),
            bound: stopped.bound,
            nodes: stopped.nodes,
        })
    }
}

type AnyWitness = Box<dyn Any + Send>;

/// An outcome's answer, its nodes, and the place for its schedule.
type Figures<'a> = (Value, u64, &'a mut Option<Schedule>);

/// The part of a job that is the same for every problem.
struct State {
    is_parallel: bool,
    is_exact: bool,
    goal: Option<Goal>,
    is_spent: bool,
    stopped: Option<Box<Stopped<AnyWitness>>>,
}

impl State {
    fn begin<'a>(&mut self, context: &'a Context) -> Attempt<'a> {
        assert!(!self.is_spent, "a job is solved once; prepare it afresh");
        self.is_spent = true;
        context.progress().start_search(self.goal);
        let clock = context.simulation().map(|simulation| simulation.start());
        Attempt { context, clock }
    }

    /// Takes the `figures` of the engine's outcome, if it has one, and says whether that stands.
    fn end(
        &mut self,
        attempt: &Attempt<'_>,
        figures: Option<Figures<'_>>,
    ) -> Result<(), Cancelled> {
        self.accept(attempt, figures).map_err(|cause| {
            self.stopped = Some(Box::new(attempt.context.progress().stopped(cause)));
            Cancelled
        })
    }

    fn accept(&self, attempt: &Attempt<'_>, figures: Option<Figures<'_>>) -> Result<(), Unsolved> {
        let Attempt { context, clock } = attempt;
        let halt = context.cancel().take_halt();
        // A failure must end the other ranks with its message, and not as if they were cancelled.
        if let (Some(cluster), None | Some(Unsolved::Cancelled)) = (context.cluster(), &halt) {
            cluster.leave();
        }
        if let Some(cause) = halt {
            return Err(cause);
        }
        let (answer, nodes, schedule) = figures.ok_or(Unsolved::Cancelled)?;
        context.progress().report_value(answer);
        if self.is_exact {
            context.progress().report_bound(answer);
        }
        if let Some(clock) = clock {
            if self.is_parallel && clock.reported() == 0 && nodes > UNREPORTED_NODES {
                let reason = "its workers report no nodes through `Context::spend`";
                return Err(Unsolved::NotSimulated(Refusal::new(reason)));
            }
            *schedule = Some(clock.schedule(nodes));
        }
        Ok(())
    }
}

/// A search in progress. Dropping it leaves the context fit for the next, even after a panic.
struct Attempt<'a> {
    context: &'a Context,
    clock: Option<Stopwatch<'a>>,
}

impl Attempt<'_> {
    /// Whether an outcome can be returned as it is. The time of a tiny search would show any more work.
    #[inline]
    fn is_plain(&self) -> bool {
        let context = self.context;
        self.clock.is_none()
            && context.cluster().is_none()
            && !context.cancel().is_halted()
            && !context.progress().is_recording()
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        self.context.progress().end_search();
        self.context.cancel().take_halt();
    }
}

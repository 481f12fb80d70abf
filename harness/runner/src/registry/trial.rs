//! An engine on an instance, with the problem's types hidden.

use std::sync::Arc;
use std::time::Duration;

use searchbench_kit::{
    Answer, Audit, Context, Description, Job, Ladder, Outcome, Problem, Refusal, Selected, Stopped,
    Unsolved, Value,
};
use serde_json::Value as Json;

/// An engine set to an instance, to be run any number of times.
pub(crate) trait Trial: Send {
    fn description(&self) -> &Description;

    /// The share by which real answers may differ.
    fn tolerance(&self) -> f64;

    /// Has the engine test its bounds and its undo.
    fn audit(&self) -> Result<Audit, String>;

    /// Prepares `count` jobs.
    fn prepare(&mut self, count: usize, context: &Context) -> Result<(), Refusal>;

    /// Solves the prepared jobs, and does nothing else: this is what gets timed.
    fn solve(&mut self, context: &Context) -> Result<(), Unsolved>;

    /// The CPU time and the idle time of the other ranks that took part in that. Ask exactly once.
    fn times_of_other_ranks(&self) -> [Duration; 2] {
        [Duration::ZERO; 2]
    }

    /// What the job that was stopped knew. Its best solution then stands as the first solved job's.
    fn take_stopped(&mut self) -> Option<Stopped<()>>;

    /// Checks the witness of the first solved job.
    fn check_witness(&self) -> Result<(), String>;

    /// The witness of the first solved job.
    fn witness(&self) -> serde_json::Result<Json>;

    /// Checks the witness of the first finished job by further searches, until they are cancelled.
    fn cross_check(&self, context: &Context) -> Result<(), String>;

    /// Frees the jobs and returns what they found.
    fn finish(&mut self) -> Vec<Solved>;
}

/// An [`Outcome`] without its witness.
pub(crate) type Solved = Outcome<()>;

pub(super) fn new<P: Problem>(
    ladder: &Ladder<P>,
    choice: &str,
    instance: Arc<P::Instance>,
) -> Result<Box<dyn Trial>, Refusal> {
    let referee = P::referee(&instance).and_then(|name| ladder.select(name).ok());
    Ok(Box::new(TypedTrial {
        engine: ladder.select(choice)?,
        referee: referee.filter(|engine| engine.description().exact),
        instance,
        first: None,
        stopped: None,
        jobs: Vec::new(),
        outcomes: Vec::new(),
    }))
}

struct TypedTrial<P: Problem> {
    engine: Selected<P>,
    referee: Option<Selected<P>>,
    instance: Arc<P::Instance>,
    first: Option<(Answer, P::Witness)>,
    stopped: Option<Stopped<P::Witness>>,
    jobs: Vec<Job<P>>,
    outcomes: Vec<Outcome<P::Witness>>,
}

impl<P: Problem> Trial for TypedTrial<P> {
    fn description(&self) -> &Description {
        self.engine.description()
    }

    fn tolerance(&self) -> f64 {
        P::TOLERANCE
    }

    fn audit(&self) -> Result<Audit, String> {
        self.engine.audit(&self.instance)
    }

    fn prepare(&mut self, count: usize, context: &Context) -> Result<(), Refusal> {
        self.jobs.reserve_exact(count);
        self.outcomes.reserve_exact(count);
        for _ in 0..count {
            self.jobs
                .push(self.engine.prepare(&self.instance, context)?);
        }
        Ok(())
    }

    fn solve(&mut self, context: &Context) -> Result<(), Unsolved> {
        for job in &mut self.jobs {
            let Ok(outcome) = job.solve(context) else {
                self.stopped = job.take_stopped();
                let cause = self.stopped.as_ref().map(|stopped| stopped.cause.clone());
                return Err(cause.unwrap_or(Unsolved::Cancelled));
            };
            self.outcomes.push(outcome);
        }
        Ok(())
    }

    fn take_stopped(&mut self) -> Option<Stopped<()>> {
        let stopped = self.stopped.take()?;
        let best = stopped.best.as_ref().map(|&(best, _)| best);
        Some(stopped.map_witness(|witness| {
            (self.outcomes).extend(best.map(|best| Outcome::with_value(best, 0, witness)));
        }))
    }

    fn check_witness(&self) -> Result<(), String> {
        self.outcomes
            .first()
            .map_or(Ok(()), |outcome| match outcome.value() {
                Value::Whole(answer) => P::check(&self.instance, answer, &outcome.witness),
                Value::Real(answer) => P::check_real(&self.instance, answer, &outcome.witness),
            })
    }

    fn witness(&self) -> serde_json::Result<Json> {
        let present = |outcome: &Outcome<_>| P::present(&self.instance, &outcome.witness);
        self.outcomes.first().map_or(Ok(Json::Null), present)
    }

    fn cross_check(&self, context: &Context) -> Result<(), String> {
        let Some((answer, witness)) = &self.first else {
            return Ok(());
        };
        let solve = |instance: &P::Instance| {
            let mut engines = self.referee.iter().chain([&self.engine]);
            let mut job = engines.find_map(|engine| engine.prepare(instance, context).ok())?;
            job.solve(context).ok()
        };
        P::cross_check(&self.instance, *answer, witness, &solve)
            .map_err(|cause| format!("answered {answer}, but {cause}"))
    }

    fn finish(&mut self) -> Vec<Solved> {
        self.jobs.clear();
        let solved = |outcome: Outcome<P::Witness>| {
            let answer = outcome.answer;
            outcome.map_witness(|witness| {
                self.first.get_or_insert((answer, witness));
            })
        };
        self.outcomes.drain(..).map(solved).collect()
    }
}

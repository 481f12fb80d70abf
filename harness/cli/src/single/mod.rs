//! The one path by which every command solves an instance: choosing the engine, saving the search, and
//! holding the answer to the known one.

mod args;
mod choice;
mod display;
mod memory;
mod place;
mod solved;
mod unproven;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use searchbench_kit::{Answer, Problem, Value};
use searchbench_measuring::runner::{AnyProblem, Runner, RunnerProblem};
use searchbench_measuring::shard::{self, Checkpoint, Code, Count, Shard, ShardChoice, Subject};
use searchbench_measuring::system::{self, interrupt};
use searchbench_queens::Queens;
use searchbench_results::escape;
use searchbench_results::record::InstanceInfo;
use searchbench_runner::protocol::dialogue::{
    Ending, Event, Origin, Progress, Response, Room, Saving, Search,
};
use searchbench_runner::protocol::{Fault, Status};
use serde::{Deserialize, Serialize};

use super::exit::Failure;
use super::output::note;
pub(super) use args::{EngineArgs, LongArgs};
pub(super) use place::{ClusterArgs, Place};
pub(super) use solved::Solved;
pub(super) use unproven::{Unproven, standing};

/// After Ctrl-C, a search has this long to say what it knows.
const GRACE: Duration = Duration::from_secs(1);

/// An instance that a command has made from its own flags.
pub(super) fn instance(
    label: String,
    value: &impl Serialize,
    known: Option<Answer>,
) -> Result<InstanceInfo> {
    Ok(InstanceInfo {
        label,
        known: known.map(Value::Whole),
        value: serde_json::to_value(value)?,
        ..InstanceInfo::default()
    })
}

/// A problem whose workers have started. It serves any number of instances.
pub(super) struct Solver<'a> {
    pub problem: &'a RunnerProblem,
    runner: &'a Runner,
    engine: &'a EngineArgs,
    long: &'a LongArgs,
    shard: Option<Shard>,
    place: Place,
    /// Real or simulated.
    workers: usize,
    room: Room,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        problem: &str,
        engine: &'a EngineArgs,
        long: &'a LongArgs,
    ) -> Result<Self> {
        Self::at(Place::Here, runner, problem, engine, long)
    }

    pub(super) fn at(
        place: Place,
        runner: &'a Runner,
        problem: &str,
        engine: &'a EngineArgs,
        long: &'a LongArgs,
    ) -> Result<Self> {
        interrupt::include_termination();
        let workers = place.workers(engine)?;
        let cpus = system::logical_cpus().unwrap_or(1);
        if (long.state.is_some() || place.ranks().is_some())
            && let Some(advice) =
                shard::binding_advice(shard::variable, system::usable_cpus(), cpus)
        {
            note!("{advice}");
        }
        Ok(Self {
            problem: runner.problem(problem)?,
            runner,
            engine,
            long,
            shard: long.shard.map(ShardChoice::resolve).transpose()?,
            place,
            workers: workers.count(),
            room: runner.start_workers(workers)?,
        })
    }

    /// As in `queens 8`.
    pub(super) fn name(&self, instance: &InstanceInfo) -> String {
        escape::plain(&format!("{} {}", self.problem.name(), instance.label))
    }

    pub(super) fn solve(&self, instance: &InstanceInfo) -> Result<Solved> {
        self.solve_with(self.choose(instance)?, instance)
    }

    pub(super) fn solve_with(&self, engine: String, instance: &InstanceInfo) -> Result<Solved> {
        let attempt = self.attempt(engine, instance, None)?;
        ensure!(
            interrupt::check().is_ok() || self.long.state.is_none(),
            "interrupted; run the same command again to resume"
        );
        interrupt::check()?;
        attempt
            .map_err(|it| Failure(format!("{} stopped without being asked to", it.engine)).into())
    }

    /// Searches until the answer, the `limit` or Ctrl-C.
    pub(super) fn attempt(
        &self,
        engine: String,
        instance: &InstanceInfo,
        limit: Option<Duration>,
    ) -> Result<Result<Solved, Unproven>> {
        let (description, _) = self.problem.select(&engine)?;
        self.check_choice(description)?;
        if self.problem.name() == Queens::NAME
            && let Ok(board) = Deserialize::deserialize(&instance.value)
        {
            memory::check(description.name, &board, self.workers, self.room)?;
        }
        let search = Search {
            engine: engine.clone(),
            instance: instance.payload().clone(),
        };
        let (checkpoint, mut show) = (self.checkpoint(&engine, instance)?, display::display());
        let mut ending = None;
        let _ = interrupt::deferred(|| {
            ending = Some(match checkpoint {
                Some(checkpoint) => checkpoint.run(self.problem, search, limit, &mut show),
                None => Ok(self.follow(search, limit, &mut show)),
            });
        });
        let ending = ending.expect("the work that defers Ctrl-C always runs")?;
        let ending = ending.map_err(|fault| match fault.status {
            Status::Skipped => anyhow!(fault.cause),
            _ => Failure(fault.cause).into(),
        })?;
        let is_whole = self.shard.is_none_or(|shard| shard == Shard::WHOLE);
        let known = instance.known.filter(|_| is_whole && self.place.leads());
        if let Some(known) = known
            && let Some(claim) = self.contradiction(&ending, description.exact, known)
        {
            let name = self.name(instance);
            bail!(Failure(format!(
                "{engine} {claim} for {name}, but the known answer is {known}"
            )));
        }
        let is_parallel = description.parallel && self.engine.simulate.is_none();
        let threads = if is_parallel { self.workers } else { 1 };
        Ok(match ending {
            Ending::Solved(solution) => Ok(Solved {
                solution,
                engine,
                is_exact: description.exact,
                threads,
                place: self.place,
                shard: self.shard,
                is_known: known.is_some(),
            }),
            Ending::Stopped(stopped) => Err(Unproven {
                stopped,
                engine,
                threads,
                place: self.place,
            }),
        })
    }

    /// Shows the progress of a search, and stops it at Ctrl-C.
    fn follow(
        &self,
        search: Search,
        limit: Option<Duration>,
        show: &mut dyn FnMut(&Progress),
    ) -> Result<Ending, Fault> {
        let mut pressed = None;
        let mut respond = |event| {
            if let Event::Progress(progress) = event {
                show(&progress);
            }
            if interrupt::check().is_ok() {
                return Response::Continue;
            }
            // Another rank may be saving the search, which needs this one's work.
            let is_late = pressed.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if is_late && self.long.state.is_none() {
                std::process::exit(interrupt::exit_code().into());
            }
            Response::Stop
        };
        (self.problem).solve(search, Saving::Nothing, limit, &mut respond)
    }

    /// What the engine said that cannot be so, given the `known` answer.
    fn contradiction(&self, ending: &Ending, is_exact: bool, known: Value) -> Option<String> {
        let listing = self.problem.listing();
        let differs = |value: &Value| !value.agrees_with(known, listing.tolerance);
        let prefers = |a, b| listing.goal.is_some_and(|goal| goal.prefers(a, b));
        match ending {
            Ending::Solved(solution) => Some(solution.answer)
                .filter(|&answer| differs(&answer) && (is_exact || prefers(answer, known)))
                .map(|answer| format!("answered {answer}")),
            Ending::Stopped(stopped) => {
                let best = stopped
                    .best
                    .filter(|&best| differs(&best) && prefers(best, known));
                let bound = stopped
                    .bound
                    .filter(|&it| differs(&it) && prefers(known, it));
                (best.map(|best| format!("found {best}")))
                    .or(bound.map(|bound| format!("gave the bound {bound}")))
            }
        }
    }

    /// The part file to keep, if this process saves the search.
    fn checkpoint(&self, engine: &str, instance: &InstanceInfo) -> Result<Option<Checkpoint>> {
        let Some(dir) = self.long.state.as_ref().filter(|_| self.place.leads()) else {
            return Ok(None);
        };
        let (description, origin) = self.problem.select(engine)?;
        let code = match *origin == Origin::BuiltIn && !self.runner.is_edited() {
            true => Code::BuiltIn,
            false => Code::Binary(self.runner.build()?.fingerprint),
        };
        let count = Count::new(Subject::new(self.problem.name(), instance)?, engine);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let mut checkpoint = Checkpoint::open(dir, count, shard, code, self.long.same_tree)?;
        let has_snapshots =
            description.distributed && self.shard.is_none() && checkpoint.use_snapshots();
        ensure!(
            has_snapshots || self.place.ranks().is_none(),
            "{} holds a count in numbered tasks; resume it without --mpi, or use another folder",
            dir.display()
        );
        if let Some(remark) = &checkpoint.remark {
            note!("{remark}");
        }
        Ok(Some(checkpoint))
    }
}

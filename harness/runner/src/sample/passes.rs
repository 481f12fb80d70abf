//! The passes that a sample makes over an engine.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use searchbench_kit::cluster::{Cluster, Ranks};
use searchbench_kit::{Audit, Cancel, Context, Improvement, Trace, Unsolved, cpu};

use super::heap::{self, HeapUse};
use super::ranks::{self, Leading};
use super::timing::Times;
use crate::protocol::{EngineWork, Fault, Pass, Reply, Simulation, Status, Timing};
use crate::registry::{Registry, Solved, Trial};
use crate::system::{self, Resident, valgrind};

/// A search this long gains nothing from a warm-up.
const LONG: Duration = Duration::from_millis(200);
/// A generous price for counting one call to the allocator.
const COUNTING_COST: Duration = Duration::from_nanos(100);
/// Repeating stops at this multiple of the least time, even if most of it went on set-up.
const SETUP_ALLOWANCE: u32 = 4;
/// In a timed pass, a referee gets this long to check the witness, and a twentieth of the search's time.
const REFEREE_TIME: Duration = Duration::from_millis(100);
/// The kernel counts resident pages in batches, so its peak may fall short by this much.
const COUNTING_SLACK_BYTES: u64 = 1 << 20;
/// Lets the process's other threads reach their waits before a count, which would include them.
const SETTLING_TIME: Duration = Duration::from_millis(10);
const MAX_SPANS: usize = 500_000;

/// Makes the pass that `work` asks for. `new_pass` renews the time-out. Of several `ranks`, only the
/// first has figures in its reply.
pub(super) fn run(
    work: &EngineWork,
    registry: &Registry,
    ranks: Option<Ranks>,
    new_pass: &(dyn Fn(Duration) + Sync),
) -> Result<Reply, Fault> {
    let problem = registry.problem(&work.problem).map_err(Fault::skipped)?;
    let trial = |instance| {
        let trial = problem.trial(&work.engine, instance);
        trial.map_err(Fault::skipped)
    };
    let context = match work.pass {
        Pass::Simulated | Pass::SimulatedCluster { .. } => Context::simulated(work.threads, None),
        // The launcher places ranks, which would otherwise all begin on the same CPUs.
        _ if ranks.is_some() => Context::new(work.threads),
        _ => Context::new(work.threads).inspect(spread_workers),
    };
    let context = context.map_err(Fault::crashed)?;
    let context = context.with_seed(work.seed.unwrap_or_default());
    // From inside the pool, a parallel engine starts without waking a thread first.
    context.pool().install(|| {
        let mut main = trial(&work.instance)?;
        match ranks {
            Some(ranks) if ranks.rank() == 0 => main = Box::new(Leading { trial: main, ranks }),
            Some(ranks) => {
                return ranks::follow(&mut *main, &ranks, &context).map(|()| Reply::default());
            }
            None => {}
        }
        let main = &mut *main;
        match &work.pass {
            Pass::Timed { min_time } => timed(main, *min_time, work.limit, &context, new_pass),
            Pass::Brief { min_time } => brief(main, *min_time, work.limit, &context, new_pass),
            Pass::Counted => count_instructions(main, &context),
            Pass::Traced => traced(main, &context),
            Pass::Simulated => simulated(main, None, &context),
            Pass::SimulatedCluster { machines, latency } => simulated(
                main,
                Some(Cluster::simulated(*machines, *latency)),
                &context,
            ),
            Pass::Reused { between } => reused(main, &mut *trial(between)?, &context),
        }
    })
}

/// Waits for the workers to start, and moves each to a CPU of its own: new threads may share their
/// parent's for longer than a short sample lasts. They are then let go again, so that threads which
/// an engine starts itself are not confined to one CPU.
fn spread_workers(context: &Context) {
    let cpus = system::topology().concat();
    context.pool().broadcast(|worker| {
        if let Some(&own) = cpus.get(worker.index())
            && system::pin(&[own]).is_ok()
        {
            let _ = system::pin(&cpus);
        }
    });
}

/// The first search gives the answer and the memory figures, and warms up. The rest give the time.
fn timed(
    trial: &mut dyn Trial,
    min_time: Duration,
    limit: Option<Duration>,
    context: &Context,
    new_pass: &dyn Fn(Duration),
) -> Result<Reply, Fault> {
    let before = Resident::now();
    let mut search = || Times::within(limit, trial, 1, context);
    // Tracking the heap slows a search down, which must not cost it its limit.
    let (first, heap) = match limit {
        Some(_) => (search(), HeapUse::default()),
        None => heap::tracked(search),
    };
    let mut repetitions = match first? {
        (times, Ok(())) => Repetitions::of_first(trial, times, before, context)?,
        (times, Err(cause)) => return stopped(trial, cause, limit, times, before, context),
    };
    if !stands_as_timing(&repetitions.times, &heap) {
        (repetitions.times, repetitions.nodes) = (Times::default(), 0);
    }
    new_pass(SETUP_ALLOWANCE * min_time);
    repetitions.repeat(trial, min_time, context)?;
    let reply = refereed(trial, repetitions, context, new_pass)?;
    let exact = |own: u64| {
        heap.peak
            .filter(|peak| (own..own + COUNTING_SLACK_BYTES).contains(peak))
    };
    Ok(Reply {
        peak_heap_bytes: heap.peak,
        own_memory_bytes: reply.own_memory_bytes.map(|own| exact(own).unwrap_or(own)),
        ..reply
    })
}

fn brief(
    trial: &mut dyn Trial,
    min_time: Duration,
    limit: Option<Duration>,
    context: &Context,
    new_pass: &dyn Fn(Duration),
) -> Result<Reply, Fault> {
    let before = Resident::now();
    let mut repetitions = match Times::within(limit, trial, 1, context)? {
        (times, Ok(())) => Repetitions::of_first(trial, times, before, context)?,
        (times, Err(cause)) => return stopped(trial, cause, limit, times, before, context),
    };
    new_pass(SETUP_ALLOWANCE * min_time);
    repetitions.repeat(trial, min_time, context)?;
    refereed(trial, repetitions, context, new_pass)
}

/// The reply for a first search that has no answer. That is a result only if it ran out of its `limit`.
fn stopped(
    trial: &mut dyn Trial,
    cause: Unsolved,
    limit: Option<Duration>,
    times: Times,
    before: Resident,
    context: &Context,
) -> Result<Reply, Fault> {
    let after = Resident::now();
    let is_result = cause == Unsolved::Cancelled && limit.is_some();
    let stopped = (trial.take_stopped().filter(|_| is_result)).ok_or(Fault::unsolved(cause))?;
    let best = stopped.best.map(|(best, ())| best);
    if let (Some(best), Err(cause)) = (best, trial.check_witness()) {
        return Err(Fault::new(
            Status::Wrong,
            format!("its best was {best}, but {cause}"),
        ));
    }
    Ok(Reply {
        stopped: true,
        best,
        bound: stopped.bound,
        nodes: stopped.nodes,
        improvements: context.progress().improvements(),
        peak_rss_bytes: after.peak,
        own_memory_bytes: after.added_since(before),
        ..timings(times)
    })
}

/// A reply with only the times.
fn timings(times: Times) -> Reply {
    Reply {
        iterations: Some(times.iterations),
        seconds: times.each(times.wall),
        cpu_seconds: times.each(times.cpu),
        setup_seconds: times.each(times.setup),
        timing: Some(Timing::Own),
        idle_seconds: times.idle.map(|idle| times.each(idle).unwrap_or(0.0)),
        ..Reply::default()
    }
}

/// The reply for the timed searches, unless the referee finds their witness wrong.
fn refereed(
    trial: &dyn Trial,
    repetitions: Repetitions,
    context: &Context,
    new_pass: &dyn Fn(Duration),
) -> Result<Reply, Fault> {
    let reply = repetitions.into_reply();
    let patience = REFEREE_TIME + Duration::from_secs_f64(reply.seconds.unwrap_or(0.0) / 20.0);
    // The referee's set-up cannot be cut short, and must not time the engine out.
    new_pass(patience + Duration::from_secs(1));
    cross_checked(trial, context, Some(patience))?;
    Ok(reply)
}

/// Whether the first search was long, and counting its heap took under a thousandth of it.
fn stands_as_timing(first: &Times, heap: &HeapUse) -> bool {
    let counting = COUNTING_COST.as_nanos() * u128::from(heap.calls);
    first.wall >= LONG && 1000 * counting < first.wall.as_nanos()
}

/// What the first search found, and the totals over the timed ones.
struct Repetitions {
    first: Solved,
    improvements: Vec<Improvement>,
    peak_rss_bytes: Option<u64>,
    own_memory_bytes: Option<u64>,
    times: Times,
    nodes: u128,
}

impl Repetitions {
    fn of_first(
        trial: &mut dyn Trial,
        times: Times,
        before: Resident,
        context: &Context,
    ) -> Result<Self, Fault> {
        // Read now, before the witness check and any batch of jobs can add to it.
        let after = Resident::now();
        let first = checked(trial)?;
        Ok(Self {
            nodes: first.nodes.into(),
            first,
            improvements: context.progress().improvements(),
            peak_rss_bytes: after.peak,
            own_memory_bytes: after.added_since(before),
            times,
        })
    }

    /// Searches until `min_time` has been timed, and at least once in all.
    fn repeat(
        &mut self,
        trial: &mut dyn Trial,
        min_time: Duration,
        context: &Context,
    ) -> Result<(), Fault> {
        let start = Instant::now();
        let has_patience = || start.elapsed() < SETUP_ALLOWANCE * min_time;
        while self.times.iterations == 0 || (self.times.wall < min_time && has_patience()) {
            self.times += Times::of_batch(trial, self.times.next_batch(), context)?;
            for again in trial.finish() {
                same_answer(trial, &self.first, &again)?;
                self.nodes += u128::from(again.nodes);
            }
        }
        Ok(())
    }

    fn into_reply(self) -> Reply {
        Reply {
            answer: Some(self.first.value()),
            nodes: Some((self.nodes / u128::from(self.times.iterations)) as u64),
            peak_rss_bytes: self.peak_rss_bytes,
            own_memory_bytes: self.own_memory_bytes,
            counters: counters(&self.first),
            improvements: self.improvements,
            ..timings(self.times)
        }
    }
}

/// The first search pays for whatever is done once in a process, as it does before a timing.
fn count_instructions(trial: &mut dyn Trial, context: &Context) -> Result<Reply, Fault> {
    Times::of_batch(trial, 1, context)?;
    let first = checked(trial)?;
    trial.prepare(1, context).map_err(Fault::skipped)?;
    thread::sleep(SETTLING_TIME);
    valgrind::instrumented(|| trial.solve(context)).map_err(Fault::unsolved)?;
    for again in trial.finish() {
        same_answer(trial, &first, &again)?;
    }
    Ok(Reply {
        answer: Some(first.value()),
        instruction_set: cpu::instruction_set().to_owned(),
        ..Reply::default()
    })
}

fn traced(trial: &mut dyn Trial, context: &Context) -> Result<Reply, Fault> {
    let (trace, began) = (Trace::begin(), Instant::now());
    let context = context.with_trace(trace.clone());
    trial.prepare(1, &context).map_err(Fault::skipped)?;
    let setup = began.elapsed();
    trial.solve(&context).map_err(Fault::unsolved)?;
    let spans = trace.take();
    if spans.len() > MAX_SPANS {
        let cause = format!("it has over {MAX_SPANS} spans; trace a smaller instance");
        return Err(Fault::skipped(cause));
    }
    let seconds = |time: Duration| time.saturating_sub(setup).as_secs_f64();
    let spans = spans.iter().map(|span| {
        let (start, end) = (seconds(span.start), seconds(span.end));
        (span.worker, span.activity.to_owned(), span.task, start, end)
    });
    Ok(Reply {
        spans: spans.collect(),
        ..Reply::default()
    })
}

fn simulated(
    trial: &mut dyn Trial,
    cluster: Option<Cluster>,
    context: &Context,
) -> Result<Reply, Fault> {
    if cluster.is_some() && !trial.description().distributed {
        return Err(Fault::skipped(
            "cannot be simulated on several machines: it is not distributed",
        ));
    }
    trial.prepare(1, context).map_err(Fault::skipped)?;
    let in_cluster = cluster.map(|cluster| context.with_cluster(cluster));
    let start = Instant::now();
    trial
        .solve(in_cluster.as_ref().unwrap_or(context))
        .map_err(Fault::unsolved)?;
    let patience = REFEREE_TIME + start.elapsed() / 20;
    let solved = checked(trial)?;
    let referee = Context::new(1).map_err(Fault::crashed)?;
    cross_checked(trial, &referee, Some(patience))?;
    let figures = solved.schedule.map(|schedule| Simulation {
        span: Some(schedule.span),
        idle: Some(schedule.idle),
        overhead: Some(schedule.overhead),
        steals: solved.counters.get("steals").copied(),
        busy_percent: schedule.busy_percent.map(|it| it.to_string()).join(" "),
    });
    Ok(Reply {
        answer: Some(solved.value()),
        nodes: Some(solved.nodes),
        counters: counters(&solved),
        simulated: figures,
        ..Reply::default()
    })
}

/// As `name=value name=value`.
fn counters(solved: &Solved) -> String {
    let counters = solved.counters.iter();
    Vec::from_iter(counters.map(|(name, count)| format!("{name}={count}"))).join(" ")
}

fn reused(trial: &mut dyn Trial, other: &mut dyn Trial, context: &Context) -> Result<Reply, Fault> {
    // It comes first, since a search with a wrong undo may crash or never end.
    let audit = match context.threads() {
        1 => (trial.audit()).map_err(|cause| Fault::new(Status::Wrong, cause))?,
        _ => Audit::None,
    };
    Times::of_batch(trial, 1, context)?;
    let first = checked(trial)?;
    // The other instance is judged in its own turn.
    let _ = Times::of_batch(other, 1, context);
    other.finish();
    Times::of_batch(trial, 1, context)?;
    for again in trial.finish() {
        same_answer(trial, &first, &again)?;
        let repeatable = context.threads() == 1 || trial.description().deterministic;
        if repeatable && again.nodes != first.nodes {
            let (before, after) = (first.nodes, again.nodes);
            let cause = format!("counted {before} nodes, then {after} when used again");
            return Err(Fault::new(Status::Wrong, cause));
        }
    }
    cross_checked(trial, context, None)?;
    Ok(Reply {
        answer: Some(first.value()),
        nodes: Some(first.nodes),
        audit,
        ..Reply::default()
    })
}

/// Has the problem's referee check the witness of the first search, for at most `patience`.
fn cross_checked(
    trial: &dyn Trial,
    context: &Context,
    patience: Option<Duration>,
) -> Result<(), Fault> {
    if !trial.description().exact {
        return Ok(());
    }
    let cancel = Cancel::default();
    let context = context.with_cancel(cancel.clone());
    let (_working, finished) = mpsc::channel::<()>();
    if let Some(patience) = patience {
        thread::spawn(move || finished.recv_timeout(patience).map_err(|_| cancel.raise()));
    }
    (trial.cross_check(&context)).map_err(|cause| Fault::new(Status::Wrong, cause))
}

/// The result of a batch of one, if its witness holds.
fn checked(trial: &mut dyn Trial) -> Result<Solved, Fault> {
    let verdict = match trial.description().exact {
        true => trial.check_witness(),
        false => Ok(()),
    };
    let solved = trial.finish().swap_remove(0);
    let answer = solved.value();
    verdict
        .map(|()| solved)
        .map_err(|cause| Fault::new(Status::Wrong, format!("answered {answer}, but {cause}")))
}

fn same_answer(trial: &dyn Trial, first: &Solved, again: &Solved) -> Result<(), Fault> {
    let (before, after) = (first.value(), again.value());
    if before.agrees_with(after, trial.tolerance()) || !trial.description().exact {
        return Ok(());
    }
    let cause = format!("answered {before}, then {after} when used again");
    Err(Fault::new(Status::Wrong, cause))
}

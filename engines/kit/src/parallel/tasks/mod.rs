//! Counts that divide into numbered, independent tasks.
//!
//! An engine says how many tasks it has, whatever the thread count, and how to do one. The driver
//! adds scheduling, progress, tracing and cancellation, and through a [`Ledger`](crate::Ledger)
//! shards and resuming.

mod queue;
mod shuffle;

use crate::{Cancelled, Context, Tally};
use queue::Queue;
use shuffle::Shuffle;

/// Runs are short enough to leave each of several workers this many, which keeps all evenly busy.
const RUNS_PER_WORKER: u64 = 32;

/// Adds up `run` over the indices below `tasks`, on the context's workers.
///
/// Each worker makes one `W` for its scratch space, and takes tasks until none are left. A task
/// that may take long must check for cancellation itself. It must not call [`Context::spend`]:
/// its nodes are reported when it ends.
///
/// # Errors
/// The context was cancelled.
pub fn count<W>(
    context: &Context,
    tasks: u64,
    new_worker: impl Fn() -> W + Sync,
    run: impl Fn(&mut W, u64) -> Result<Tally, Cancelled> + Sync,
) -> Result<Tally, Cancelled> {
    count_in_runs(context, tasks, 1, new_worker, run)
}

/// As [`count`], but a worker takes a run of up to `longest` nearby indices at a time, in rising order.
/// That suits tasks that can reuse their neighbours' work. The tasks keep their numbers.
///
/// # Errors
/// The context was cancelled.
pub fn count_in_runs<W>(
    context: &Context,
    tasks: u64,
    longest: u64,
    new_worker: impl Fn() -> W + Sync,
    run: impl Fn(&mut W, u64) -> Result<Tally, Cancelled> + Sync,
) -> Result<Tally, Cancelled> {
    share(context, tasks, longest, &|tasks| {
        let mut worker = None;
        tasks.work(&mut |index| run(worker.get_or_insert_with(&new_worker), index))
    })
}

/// Runs `body` on every worker, and adds up the results.
fn share(
    context: &Context,
    tasks: u64,
    longest: u64,
    body: &(dyn Fn(&Tasks<'_>) -> Result<Tally, Cancelled> + Sync),
) -> Result<Tally, Cancelled> {
    let longest = match context.threads() as u64 {
        1 => longest,
        workers => longest.min(tasks / (RUNS_PER_WORKER * workers)),
    };
    let tasks = Tasks::open(context, tasks, longest.max(1))?;
    // Waking a worker takes longer than a tiny count does.
    if tasks.queue.len() <= 1 {
        return body(&tasks);
    }
    context.broadcast(|_| body(&tasks)).into_iter().sum()
}

/// As [`count`], but one task after another on the calling thread. That suits a serial engine, and
/// one that shares each task among the workers by itself.
///
/// # Errors
/// The context was cancelled.
pub fn count_in_turn(
    context: &Context,
    tasks: u64,
    mut run: impl FnMut(u64) -> Result<Tally, Cancelled>,
) -> Result<Tally, Cancelled> {
    let run = |_, index| {
        let progress = context.progress();
        let before = progress.nodes();
        let tally = run(index)?;
        // A task that shares its work has reported its nodes already.
        progress.report_nodes((before + tally.nodes).saturating_sub(progress.nodes()));
        Ok(tally)
    };
    Tasks::open(context, tasks, 1)?.sum(run, |_| {})
}

/// The tasks that this run is to do.
struct Tasks<'a> {
    context: &'a Context,
    queue: Queue,
    shuffle: Shuffle,
}

impl<'a> Tasks<'a> {
    fn open(context: &'a Context, tasks: u64, longest_run: u64) -> Result<Self, Cancelled> {
        let ranges = match context.ledger() {
            Some(ledger) => ledger.open(tasks),
            None => std::iter::once(0..tasks).collect(),
        };
        let shuffle = Shuffle::new(tasks);
        let queue = Queue::new(&ranges, tasks, &shuffle, longest_run);
        context.progress().begin(queue.len());
        context.cancel().check()?;
        Ok(Self {
            context,
            queue,
            shuffle,
        })
    }

    /// Does one worker's share of the tasks. `run` gets the engine's index for each.
    fn work(
        &self,
        run: &mut dyn FnMut(u64) -> Result<Tally, Cancelled>,
    ) -> Result<Tally, Cancelled> {
        let context = self.context;
        let traced = |task, index| {
            let _span = context.open_span("task", Some(task));
            run(index).inspect(|tally| context.spend(tally.nodes))
        };
        self.sum(traced, |nodes| context.progress().report_nodes(nodes))
    }

    /// Takes tasks until none are left. `run` gets each one's number, and the engine's index for it.
    /// After each run of tasks, `report` gets the nodes of those that were finished.
    fn sum(
        &self,
        mut run: impl FnMut(u64, u64) -> Result<Tally, Cancelled>,
        report: impl Fn(u64),
    ) -> Result<Tally, Cancelled> {
        let mut total = Tally::default();
        while let Some(mut tasks) = self.queue.take() {
            let (mut part, mut finished) = (Tally::default(), 0);
            let ended = tasks.try_for_each(|task| {
                self.context.cancel().check()?;
                let tally = run(task, self.shuffle.index(task))?;
                if let Some(ledger) = self.context.ledger() {
                    ledger.record(task, tally);
                }
                (part, finished) = (part + tally, finished + 1);
                Ok(())
            });
            report(part.nodes);
            self.context.progress().advance(finished);
            ended?;
            total += part;
        }
        Ok(total)
    }
}

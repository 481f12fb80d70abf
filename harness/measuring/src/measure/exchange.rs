//! The harness's side of one request: start a child, ask, and see it gone.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use searchbench_results::record::Status;
use searchbench_runner::protocol::{RANKS_ARGUMENT, SAMPLE_ARGUMENT};

use super::capture::Capture;
use super::protocol::{
    EngineWork, Fault, LAUNCH_ARGUMENT, Pass, REPLY_PREFIX, Reply, Request, VERSION, Work,
    within_memory,
};
use crate::suite::{SuiteCase, ranks};
use crate::system::interrupt::{Interrupted, Wakefulness};
use crate::system::{self, Executable, interrupt};

const POLL: Duration = Duration::from_millis(50);
/// How long a child may take to tidy up.
const GRACE: Duration = Duration::from_secs(3);
/// How often a request is made, if the harness is suspended each time.
const TRIES: usize = 3;
const REPLY_BYTES: usize = 256 << 10;
const TRACED_REPLY_BYTES: usize = 64 << 20;

/// A request for any CPU and any amount of memory.
pub(super) fn unpinned(work: Work, timeout: Duration) -> Request {
    Request {
        version: VERSION,
        cpus: Vec::new(),
        timeout,
        memory_bytes: None,
        work,
    }
}

/// Has a child of the harness serve a request for an outside program, if one could be made.
pub(super) fn launch(request: Result<Request, Fault>) -> Result<Reply, Interrupted> {
    match (request, Executable::own().map_err(Fault::crashed)) {
        (Ok(request), Ok(harness)) => exchange(harness.command(), &request),
        (Err(fault), _) | (_, Err(fault)) => Ok(fault.into()),
    }
}

/// Has the `searchbench` binary that `command` starts serve `request`.
pub(super) fn exchange(mut command: Command, request: &Request) -> Result<Reply, Interrupted> {
    command.arg(match request.work {
        Work::Engine(_) => SAMPLE_ARGUMENT,
        Work::Program(_) => LAUNCH_ARGUMENT,
    });
    ask(command, request)
}

/// Has the benchmark's launcher start `engines` on the ranks of `case`, to serve `request`.
pub(super) fn on_ranks(
    case: &SuiteCase,
    engines: &Executable,
    request: &Request,
) -> Result<Reply, Interrupted> {
    let count = case.engine.ranks().to_string();
    let mut words =
        (case.benchmark.launcher.iter()).map(|word| word.replace(ranks::PLACEHOLDER, &count));
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).arg(engines.file()).arg(RANKS_ARGUMENT);
    ask(command, request)
}

fn ask(mut command: Command, request: &Request) -> Result<Reply, Interrupted> {
    // A child that is told nothing would wait for its request until the time-out.
    let line = match serde_json::to_string(request) {
        Ok(line) => line,
        Err(error) => return Ok(Fault::crashed(format!("cannot be asked: {error}")).into()),
    };
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    system::isolate(&mut command);
    interrupt::deferred(|| {
        let reply = (0..TRIES).find_map(|_| match command.spawn() {
            Ok(child) => converse(child, request, &line),
            Err(error) => {
                let program = command.get_program().display();
                Some(Fault::of_surroundings(format!("cannot start {program}: {error}")).into())
            }
        });
        let cause = format!("the harness was suspended during each of {TRIES} tries");
        reply.unwrap_or_else(|| Fault::of_surroundings(cause).into())
    })
}

/// `None` if the harness was suspended meanwhile, which may have stretched the time or used it up.
fn converse(mut child: Child, request: &Request, line: &str) -> Option<Reply> {
    let (patience, reply_bytes) = allowance(request);
    let stdout = Capture::start(child.stdout.take(), reply_bytes);
    let stderr = Capture::start(child.stderr.take(), REPLY_BYTES);
    // The child stops when this pipe closes, so it cannot outlive us even after kill -9.
    let mut lifeline = child.stdin.take();
    if let Some(pipe) = &mut lifeline {
        // A child that cannot be told shows itself by not replying.
        let _ = writeln!(pipe, "{line}");
    }
    let (start, mut wakefulness) = (Instant::now(), Wakefulness::begin());
    let is_overdue = || start.elapsed() > patience;
    let was_suspended = loop {
        let has_ended = stdout.closes_within(POLL);
        let was_suspended = wakefulness.was_suspended();
        if has_ended || was_suspended || is_overdue() || interrupt::check().is_err() {
            break was_suspended;
        }
    };
    let lifetime = start.elapsed().as_secs_f64();
    drop(lifeline);
    stdout.closes_within(GRACE);
    stderr.closes_within(GRACE);
    system::end_group(child.id());
    let _ = child.kill();
    let mut reply = match (find_reply(&stdout.text()), child.wait()) {
        (Some(reply), _) => reply,
        (None, _) if is_overdue() => Fault::timeout(request.timeout).into(),
        (None, Ok(status)) => Fault::ended(status).quoting(&stderr.ending()).into(),
        (None, Err(error)) => Fault::of_surroundings(error).into(),
    };
    // A peak may fall between two of the child's looks, and an older binary does not look at all.
    if let Err(fault) = within_memory(request.memory_bytes, reply.peak_rss_bytes) {
        reply = Reply {
            process_seconds: reply.process_seconds,
            ..fault.into()
        };
    }
    // The child has timed an outside program more closely, without itself.
    if reply.status != Status::Skipped {
        reply.process_seconds.get_or_insert(lifetime);
    }
    (!was_suspended).then_some(reply)
}

/// How long to wait for a reply, and how much of it to keep. The child enforces the time-out
/// itself, on each of at most two passes; this limit is for a child that is stuck.
fn allowance(request: &Request) -> (Duration, usize) {
    let patience = 2 * request.timeout + GRACE;
    match &request.work {
        Work::Engine(EngineWork { pass, .. }) => match pass {
            Pass::Timed { min_time } | Pass::Brief { min_time } => {
                (patience + 10 * *min_time, REPLY_BYTES)
            }
            Pass::Traced => (patience, TRACED_REPLY_BYTES),
            _ => (patience, REPLY_BYTES),
        },
        Work::Program(_) => (patience, REPLY_BYTES),
    }
}

fn find_reply(output: &str) -> Option<Reply> {
    let mut lines = output.lines().rev();
    serde_json::from_str(lines.find_map(|line| line.strip_prefix(REPLY_PREFIX))?).ok()
}

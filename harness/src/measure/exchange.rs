//! The harness's side of one request: start a child, ask, and see it gone.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::protocol::{
    CHILD_ARGUMENT, EngineWork, Fault, Pass, REPLY_PREFIX, Reply, Request, Work,
};
use crate::system::{self, interrupt, interrupt::Interrupted};

const POLL: Duration = Duration::from_millis(50);
/// How long a child may take to tidy up.
const GRACE: Duration = Duration::from_secs(3);
const REPLY_BYTES: usize = 256 << 10;
const TRACED_REPLY_BYTES: usize = 64 << 20;

/// Has the `searchbench` binary that `command` starts serve `request`.
pub(super) fn exchange(mut command: Command, request: &Request) -> Result<Reply, Interrupted> {
    command
        .arg(CHILD_ARGUMENT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    system::isolate(&mut command);
    interrupt::deferred(|| {
        let child = command.spawn().map_err(|error| {
            let program = command.get_program().display();
            Fault::crashed(format!("cannot start {program}: {error}"))
        });
        child
            .and_then(|child| converse(child, request))
            .unwrap_or_else(Reply::from)
    })
}

fn converse(mut child: Child, request: &Request) -> Result<Reply, Fault> {
    let (patience, reply_bytes) = allowance(request);
    let stdout = Capture::start(child.stdout.take(), reply_bytes);
    let stderr = Capture::start(child.stderr.take(), REPLY_BYTES);
    // The child stops when this pipe closes, so it cannot outlive us even after kill -9.
    let mut lifeline = child.stdin.take();
    if let (Some(pipe), Ok(line)) = (&mut lifeline, serde_json::to_string(request)) {
        // A child that cannot be told shows itself by not replying.
        let _ = writeln!(pipe, "{line}");
    }
    let start = Instant::now();
    let is_overdue = || start.elapsed() > patience;
    while !stdout.closes_within(POLL) && !is_overdue() && interrupt::check().is_ok() {}
    drop(lifeline);
    stdout.closes_within(GRACE);
    stderr.closes_within(GRACE);
    system::end_group(child.id());
    let _ = child.kill();
    let status = child.wait().map_err(Fault::crashed)?;
    match find_reply(&stdout.text()) {
        Some(reply) => Ok(reply),
        None if is_overdue() => Err(Fault::timeout(request.timeout)),
        None => Err(Fault::crashed(format!("ended with {status}")).quoting(&stderr.ending())),
    }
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
            Pass::Reused { .. } => (patience, REPLY_BYTES),
        },
        Work::Program(_) => (patience, REPLY_BYTES),
    }
}

fn find_reply(output: &str) -> Option<Reply> {
    let mut lines = output.lines().rev();
    serde_json::from_str(lines.find_map(|line| line.strip_prefix(REPLY_PREFIX))?).ok()
}

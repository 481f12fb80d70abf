//! Runs an outside program from a process small enough not to blur its peak memory.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use searchbench_results::record::Status;
use searchbench_results::units::listed;

use super::diagnosis::{self, EmptyInput};
use super::ending::Ending;
use crate::measure::capture::Capture;
use crate::measure::protocol::{Fault, ProgramWork, Reply, within_memory};
use crate::suite::Input;
use crate::system::{self, Family, Usage};

/// The most that a program may print on either stream, in MB.
const MAX_OUTPUT_MB: usize = 8;
const MAX_OUTPUT: usize = MAX_OUTPUT_MB * 1_000_000;
/// Most short programs end before this, and get only the look at their exit.
const FIRST_LOOK: Duration = Duration::from_millis(10);
/// How long a program may take to print its best solution once it is asked to end.
pub(crate) const LAST_WORDS: Duration = Duration::from_secs(1);
/// How long the pipes of a dead program may stay open.
const GRACE: Duration = Duration::from_secs(1);

/// What a sample may take.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub timeout: Duration,
    pub memory_bytes: Option<u64>,
}

/// What the main thread waits for.
pub(super) enum Event {
    /// The harness has gone, or wants no answer.
    Abandoned,
    Exited(io::Result<Usage>, Duration),
}

/// Runs the program on the `pinned` CPUs, and watches it from the `spare` ones if there are any.
pub(super) fn run(
    work: &ProgramWork,
    limits: Limits,
    [pinned, spare]: [&[usize]; 2],
    sender: Sender<Event>,
    events: &Receiver<Event>,
) -> Result<Reply, Fault> {
    let empty = EmptyInput::new();
    let is_watched =
        work.limit.is_some() || work.patterns.as_ref().is_some_and(|it| it.best.is_some());
    let (terminal, output) = is_watched.then(system::terminal).flatten().unzip();
    let start = Instant::now();
    let mut child = spawn(work, &empty, output)?;
    let leader = child.id();
    let stdout = match terminal {
        Some(terminal) => Capture::start(Some(terminal), MAX_OUTPUT),
        None => Capture::start(child.stdout.take(), MAX_OUTPUT),
    };
    let stderr = Capture::start(child.stderr.take(), MAX_OUTPUT);
    let family = Arc::new(Mutex::new(Family::pinned_to(pinned)));
    let watched = Arc::clone(&family);
    thread::spawn(move || {
        let mut wall = Duration::ZERO;
        let usage = system::wait(child, || {
            wall = start.elapsed();
            lock(&watched).look();
        });
        drop(sender.send(Event::Exited(usage, wall)));
    });
    if !spare.is_empty() {
        let _ = system::pin(spare);
    }

    let flood = || match stdout.total().max(stderr.total()) > MAX_OUTPUT {
        true => Err(Fault::crashed(format!(
            "flooded its output with more than {MAX_OUTPUT_MB} MB"
        ))),
        false => Ok(()),
    };
    let fits = || {
        let family = lock(&family);
        let held = family.peak_bytes.max(family.largest_bytes);
        within_memory(limits.memory_bytes, held.max(system::largest_child_rss()))
    };
    let look = || {
        let rest = lock(&family).look();
        flood().and(fits()).map(|()| rest)
    };
    let mut ended = watch(
        events,
        work.limit
            .map_or(limits.timeout, |it| it.min(limits.timeout)),
        start,
        look,
    );
    let is_overdue = ended
        .as_ref()
        .is_err_and(|fault| fault.status == Status::Timeout);
    if is_overdue && work.limit.is_some_and(|limit| limit <= limits.timeout) {
        system::warn_group(leader);
        ended = watch(events, start.elapsed() + LAST_WORDS, start, look).or_else(|_| {
            system::end_group(leader);
            watch(events, start.elapsed() + GRACE, start, look)
        });
    }
    let lifetime = ended
        .as_ref()
        .map_or_else(|_| start.elapsed(), |&(_, wall)| wall);
    system::end_group(leader);
    system::end_descendants();
    stdout.closes_within(GRACE);
    stderr.closes_within(GRACE);

    let reply = flood().and(fits()).and(ended).and_then(|(usage, wall)| {
        let streams = [&stdout, &stderr];
        Ending {
            work,
            usage,
            start,
            wall,
            streams,
        }
        .reply()
        .map_err(|fault| explained(fault, work, &empty))
    });
    let reply = reply.unwrap_or_else(|fault| {
        let ending = Some(stderr.ending()).filter(|ending| !ending.is_empty());
        fault
            .quoting(&ending.unwrap_or_else(|| stdout.ending()))
            .into()
    });
    let family = lock(&family);
    // The peak of any single process is known exactly, even if it fell between two looks.
    let others = family.peak_bytes.max(system::largest_child_rss());
    let memory = reply.peak_rss_bytes.map(|own| own.max(others.unwrap_or(0)));
    Ok(Reply {
        process_seconds: Some(lifetime.as_secs_f64()),
        peak_rss_bytes: memory,
        own_memory_bytes: memory,
        stray_cpus: listed(&family.stray_cpus),
        ..reply
    })
}

/// Puts the likely cause before the symptom.
fn explained(fault: Fault, work: &ProgramWork, empty: &EmptyInput) -> Fault {
    let lacks_input = work.stdin.is_none() && work.patterns.is_some();
    let flaw = diagnosis::of_script(&work.command, Path::new(&work.directory));
    let mut causes = Vec::from_iter(
        flaw.into_iter()
            .chain(empty.advice().filter(|_| lacks_input)),
    );
    if causes.is_empty() {
        return fault;
    }
    causes.push(format!("it {}", fault.cause));
    Fault {
        cause: causes.join("; "),
        ..fault
    }
}

fn lock(family: &Mutex<Family>) -> MutexGuard<'_, Family> {
    family.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spawn(work: &ProgramWork, empty: &EmptyInput, output: Option<File>) -> Result<Child, Fault> {
    let (program, arguments) = work
        .command
        .split_first()
        .ok_or_else(|| Fault::crashed("the command is empty"))?;
    let directory = Path::new(&work.directory);
    let beside_suite = system::program_file(&directory.join(program));
    let mut command = Command::new(match beside_suite.is_file() {
        true => beside_suite,
        false => PathBuf::from(program),
    });
    let stdin = match &work.stdin {
        Some(Input::Text(_)) => Stdio::piped(),
        Some(Input::File(path)) => File::open(directory.join(path))
            .map_err(|error| Fault::skipped(format!("cannot open `{path}` for `stdin`: {error}")))?
            .into(),
        None => empty.stdio(),
    };
    command
        .args(arguments)
        .envs(work.env.iter().cloned())
        .current_dir(directory)
        .stdin(stdin)
        .stdout(output.map_or_else(Stdio::piped, Stdio::from))
        .stderr(Stdio::piped());
    system::isolate(&mut command);
    system::tie_to_parent(&mut command);
    let mut child =
        (command.spawn()).map_err(|error| diagnosis::of_start(program, directory, &error))?;
    if let (Some(mut pipe), Some(Input::Text(text))) = (child.stdin.take(), work.stdin.clone()) {
        // A program need not read it all, and may print first.
        thread::spawn(move || drop(pipe.write_all(text.as_bytes())));
    }
    Ok(child)
}

/// Waits until the program exits, or must be stopped. `look` says how long to rest until the next.
fn watch(
    events: &Receiver<Event>,
    timeout: Duration,
    start: Instant,
    look: impl Fn() -> Result<Duration, Fault>,
) -> Result<(Usage, Duration), Fault> {
    let mut rest = FIRST_LOOK;
    loop {
        let left = timeout.saturating_sub(start.elapsed());
        match events.recv_timeout(left.min(rest)) {
            Ok(Event::Exited(usage, wall)) => return Ok((usage.map_err(Fault::crashed)?, wall)),
            Err(_) if !left.is_zero() => rest = look()?,
            _ => return Err(Fault::timeout(timeout)),
        }
    }
}

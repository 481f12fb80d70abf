//! The process that takes one sample. It runs an engine of its own, or launches an outside program.

mod diagnosis;
mod engine;
mod heap;
mod launch;
mod matching;
mod numbers;
mod plausible;
mod reading;
mod timing;

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::protocol::{EngineWork, Fault, REPLY_PREFIX, Reply, Request, VERSION, Work};
use crate::registry::Registry;
use crate::system;
pub use heap::CountingAllocator;

/// How often an engine's memory is held against its limit.
const MEMORY_LOOKS: Duration = Duration::from_millis(20);

/// The engine's workers inherit this name, by which a profile tells their work from the harness's.
const ENGINE_THREAD: &str = "sample";

/// What a sample may take.
#[derive(Clone, Copy)]
struct Limits {
    timeout: Duration,
    memory_bytes: Option<u64>,
}

/// What the main thread waits for.
enum Event {
    /// The harness has gone, or wants no answer.
    Abandoned,
    /// The engine begins a pass, which gets the time-out anew and this much on top.
    NewPass(Duration),
    Finished(Result<Box<Reply>, Fault>),
    Exited(io::Result<system::Usage>, Duration),
}

/// Serves the request on standard input.
pub(crate) fn serve(registry: Registry) -> ExitCode {
    system::adopt_descendants();
    let reply = read_request().and_then(|request| answer(request, registry));
    system::end_descendants();
    let line = serde_json::to_string(&reply.unwrap_or_else(Reply::from));
    match line.map(|line| writeln!(io::stdout(), "\n{REPLY_PREFIX}{line}")) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn read_request() -> Result<Request, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(Fault::crashed)?;
    let Header { version } = serde_json::from_str(&line).map_err(Fault::crashed)?;
    if version != VERSION {
        let cause = format!("the binary takes requests of version {VERSION}, not {version}");
        return Err(Fault::crashed(cause));
    }
    serde_json::from_str(&line).map_err(Fault::crashed)
}

fn answer(request: Request, registry: Registry) -> Result<Reply, Fault> {
    let mut spare_cpus = match request.work {
        Work::Program(_) => system::topology().concat(),
        Work::Engine(_) => Vec::new(),
    };
    spare_cpus.retain(|cpu| !request.cpus.contains(cpu));
    if !request.cpus.is_empty() {
        system::pin(&request.cpus).map_err(|error| {
            Fault::of_surroundings(format!("cannot pin to CPUs {:?}: {error}", request.cpus))
        })?;
    }
    let (sender, events) = mpsc::channel();
    let lifeline = sender.clone();
    thread::spawn(move || {
        let _ = io::stdin().read_line(&mut String::new());
        lifeline.send(Event::Abandoned)
    });
    let limits = Limits {
        timeout: request.timeout,
        memory_bytes: request.memory_bytes,
    };
    match request.work {
        Work::Engine(work) => supervise(work, registry, limits, sender, &events),
        Work::Program(work) => {
            let cpus = [&request.cpus[..], &spare_cpus];
            launch::run(&work, limits, cpus, sender, &events)
        }
    }
}

/// Runs the engine on another thread, so that one which never looks up can still be timed out.
fn supervise(
    work: EngineWork,
    registry: Registry,
    Limits {
        timeout,
        mut memory_bytes,
    }: Limits,
    sender: Sender<Event>,
    events: &Receiver<Event>,
) -> Result<Reply, Fault> {
    // A panic on any thread ends the sample; the harness quotes the message.
    std::panic::set_hook(Box::new(|panic| {
        let _ = writeln!(io::stderr(), "{panic}");
        process::exit(101);
    }));
    let search = move || {
        let new_pass = |extra| drop(sender.send(Event::NewPass(extra)));
        let reply = engine::run(&work, &registry, &new_pass);
        drop(sender.send(Event::Finished(reply.map(Box::new))));
    };
    let thread = thread::Builder::new().name(ENGINE_THREAD.to_owned());
    thread.spawn(search).map_err(Fault::of_surroundings)?;
    let mut deadline = Instant::now() + timeout;
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        match events.recv_timeout(memory_bytes.map_or(left, |_| left.min(MEMORY_LOOKS))) {
            // The first pass gives the memory figures. What a referee holds later is not the engine's.
            Ok(Event::NewPass(extra)) => {
                (deadline, memory_bytes) = (Instant::now() + timeout + extra, None)
            }
            Ok(Event::Finished(reply)) => return reply.map(|reply| *reply),
            Err(RecvTimeoutError::Timeout) if !left.is_zero() => {
                Fault::unless_within(memory_bytes, system::peak_rss())?;
            }
            _ => return Err(Fault::timeout(timeout)),
        }
    }
}

//! A user's own engine, asked through the `othello search` command of their `searchbench` binary.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use searchbench_engines::Cancel;
use searchbench_engines::othello::{Line, SearchInstance};

const CANCEL_CHECK: Duration = Duration::from_millis(20);
/// Far more than a reply, with room for an engine that prints as it goes.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

/// Runs the program once. As for our own engines, nothing is carried over from move to move.
pub(super) fn search(
    program: &Path,
    engine: Option<&str>,
    threads: usize,
    instance: &SearchInstance,
    cancel: &Cancel,
) -> Result<Line> {
    let mut command = Command::new(program);
    command.args(["othello", "search", "--json"]);
    command.arg(format!("--position={}", instance.position));
    command.arg(format!("--eval={}", instance.eval));
    command.arg(format!("--threads={threads}"));
    command.args(engine.map(|engine| format!("--engine={engine}")));
    command.args(
        instance
            .time
            .map(|time| format!("--time={}ns", time.as_nanos())),
    );
    if instance.time.is_none() || instance.depth < instance.position.empties() {
        command.arg(format!("--depth={}", instance.depth));
    }
    let shown = program.display();
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start `{shown}`"))?;
    let printed = collect_output(&mut child, cancel);
    if printed.is_err() {
        child.kill().ok();
    }
    let status = child.wait()?;
    let [output, errors] = printed?;
    ensure!(
        status.success(),
        "`{shown}` failed ({status}): {}",
        cause(&errors)
    );
    let reply = output
        .lines()
        .rev()
        .find_map(|line| serde_json::from_str(line).ok());
    reply.with_context(|| {
        format!("`{shown}` gave no move; its `main` must call `searchbench::main`")
    })
}

/// All of the child's standard output and standard error, unless `cancel` is raised first.
fn collect_output(child: &mut Child, cancel: &Cancel) -> Result<[String; 2]> {
    let pipes: [Box<dyn Read + Send>; 2] = [
        Box::new(child.stdout.take().context("no pipe from the program")?),
        Box::new(child.stderr.take().context("no pipe from the program")?),
    ];
    let (sender, texts) = mpsc::channel();
    for (index, pipe) in pipes.into_iter().enumerate() {
        let sender = sender.clone();
        thread::spawn(move || {
            sender.send((index, io::read_to_string(pipe.take(MAX_OUTPUT_BYTES))))
        });
    }
    drop(sender);
    let mut printed = [String::new(), String::new()];
    loop {
        match texts.recv_timeout(CANCEL_CHECK) {
            Ok((index, text)) => printed[index] = text?,
            Err(RecvTimeoutError::Timeout) => cancel.check()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(printed),
        }
    }
}

/// The last lines of a program's errors, which hold its message or that of its panic.
fn cause(errors: &str) -> String {
    let lines = Vec::from_iter(errors.lines().filter(|line| !line.trim().is_empty()));
    lines[lines.len().saturating_sub(3)..].join(" ")
}

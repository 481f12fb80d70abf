//! Asks an old build what it has, to find the cases that the new one has lost.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use searchbench_results::names::case_name;
use searchbench_results::verdict::{Gate, Judgement, Verdict};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::measure;
use crate::runner::{AnyProblem, Runner};
use crate::suite::SuiteCase;
use crate::system::{self, Executable};

const LISTING_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: u64 = 64_000_000;

/// A program that has shown itself to be a build of `searchbench`.
pub struct OldBinary {
    executable: Executable,
    engines: Vec<ListedEngine>,
}

#[derive(Deserialize)]
struct ListedEngine {
    problem: String,
    engine: String,
}

#[derive(Deserialize)]
struct ListedCase {
    benchmark: String,
    instance: String,
    engine: String,
    threads: usize,
}

impl OldBinary {
    pub fn open(given: &Path) -> Result<Self> {
        let executable = Executable::at(given);
        let shown = given.display();
        let failure = || format!("--against needs a build of searchbench, and cannot use {shown}");
        Ok(Self {
            engines: ask(&executable, &["list", "--json"]).with_context(failure)?,
            executable,
        })
    }

    /// Whether it can take part in a count. Builds from before `--measure` cannot.
    pub fn counts_instructions(&self) -> bool {
        measure::can_count(&self.executable).unwrap_or(false)
    }

    /// Its engines that `runner` lacks, each after its problem.
    pub fn retired_engines(&self, runner: &Runner) -> Vec<(String, String)> {
        let survives = |old: &ListedEngine| {
            let problem = runner.problem(&old.problem);
            problem.is_ok_and(|problem| problem.engines().iter().any(|new| new.name == old.engine))
        };
        let retired = self.engines.iter().filter(|old| !survives(old));
        retired
            .map(|old| (old.problem.clone(), old.engine.clone()))
            .collect()
    }

    /// The cases that it finds in `suite`, other than those that are `present`.
    pub fn removed_cases(&self, suite: &str, present: &[SuiteCase]) -> Result<Vec<Judgement>> {
        let dry_run = ["run", "--dry-run", "--json", "--skip-unknown-engines"];
        let cases: Vec<ListedCase> =
            ask(&self.executable, &[&dry_run[..], &["--", suite]].concat())?;
        let present: HashSet<String> = present.iter().map(SuiteCase::to_string).collect();
        let name = |it: &ListedCase| case_name(&it.benchmark, &it.instance, &it.engine, it.threads);
        let removed = cases.iter().map(name).filter(|it| !present.contains(it));
        let figure = "only the old build has it";
        let judge = |name| Judgement::new(Gate::Against, name, figure, "none", Verdict::Removed);
        Ok(removed.map(judge).collect())
    }
}

/// Runs `program`, and reads the JSON lines that it prints.
fn ask<T: DeserializeOwned>(program: &Executable, arguments: &[&str]) -> Result<Vec<T>> {
    let (reply, command) = (reply(program, arguments)?, arguments.join(" "));
    let listed: Vec<T> = reply.lines().flat_map(serde_json::from_str).collect();
    ensure!(!listed.is_empty(), "`{command}` lists nothing");
    Ok(listed)
}

/// What `program`, which may be anything, prints.
fn reply(program: &Executable, arguments: &[&str]) -> Result<String> {
    let mut child = (program.command())
        // A light binary hands the command back, to this very tool.
        .env(searchbench_runner::tool::VARIABLE, system::own_file()?)
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let stdout = child.stdout.take().context("it has no output")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(io::read_to_string(stdout.take(MAX_REPLY_BYTES))));
    let reply = receiver.recv_timeout(LISTING_TIMEOUT);
    // The reply is complete or overdue, so the process can go. It may have exited already.
    let _ = child.kill();
    child.wait()?;
    Ok(reply.context("it does not answer")??)
}

//! `check --since`: has two revisions built, and lets the newer one's binary do the check.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use searchbench_measuring::revision::{self, Request, Revisions};
use searchbench_measuring::{suite, system};

use crate::output::note;

/// Tells the binary that takes over what was built. It is a variable because a binary that is older
/// than `--since` would refuse an unknown flag.
const HANDOVER: &str = "SEARCHBENCH_REVISIONS";
const FLAGS: [&str; 4] = ["--since", "--until", "--build", "--binary"];

#[derive(clap::Args)]
#[group(id = "revisions")]
pub(super) struct Args {
    /// Build this git revision of the present repository, and compare the work tree with it
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// With --since, judge this revision in place of the work tree
    #[arg(long, value_name = "REV", requires = "since")]
    until: Option<String>,

    /// With --since, the shell command that builds a revision [default: Cargo, in a Cargo project]
    #[arg(long, value_name = "COMMAND", requires = "since")]
    build: Option<String>,

    /// With --since, the program that the build makes [default: found in a Cargo project]
    #[arg(long, value_name = "PATH", requires = "since")]
    binary: Option<PathBuf>,
}

/// The revisions to compare, if any. If the project has a binary that calls `searchbench::main`, only
/// that knows the project's engines, so it takes this process's place.
pub(super) fn revisions(check: &super::Args) -> Result<Revisions> {
    let args = &check.since;
    let Some(since) = &args.since else {
        let handed = serde_json::from_str(&env::var(HANDOVER).unwrap_or_default()).ok();
        let is_for_us = |it: &Revisions| it.old.harness == check.against;
        return Ok(handed.filter(is_for_us).unwrap_or_default());
    };
    let request = Request {
        since,
        until: args.until.as_deref(),
        build: args.build.as_deref(),
        binary: args.binary.as_deref(),
        suite_folder: &suite::folder_of(&check.suite)?,
        announce: &|step| note!("{step}"),
    };
    let revisions = revision::build(&request)?;
    match (&revisions.old.harness, &revisions.new.harness) {
        (Some(old), Some(new)) => hand_over(old, new, &revisions),
        _ => Ok(revisions),
    }
}

fn hand_over(old: &Path, new: &Path, revisions: &Revisions) -> Result<Revisions> {
    let mut command = Command::new(new);
    command.args(["check", "--against"]).arg(old);
    command.args(without_our_flags(system::arguments().skip(2)));
    command.env(HANDOVER, serde_json::to_string(revisions)?);
    // Other open files close when the binary takes over, and the lock must last as long as the check.
    if let Some(lock) = &revisions.lock {
        command.stdin(lock.try_clone()?);
    }
    // A light binary hands the command back, to this very tool.
    command.env(searchbench_runner::tool::VARIABLE, system::own_file()?);
    let Err(error) = system::hand_over(&mut command);
    Err(error).with_context(|| format!("cannot start {}", new.display()))
}

fn without_our_flags(mut arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut kept = Vec::new();
    while let Some(word) = arguments.next() {
        let text = word.to_string_lossy();
        match text.split_once('=') {
            Some((flag, _)) if FLAGS.contains(&flag) => {}
            None if FLAGS.contains(&&*text) => drop(arguments.next()),
            _ => kept.push(word),
        }
    }
    kept
}

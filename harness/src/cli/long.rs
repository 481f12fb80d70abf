//! `--state` and `--shard`: counts that outlast a process, or take many.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use searchbench_engines::Context;

use super::output::note;
use super::single::{Chosen, Solved};
use crate::shard::{self, Count, Journal, Shard, Subject};
use crate::system;

#[derive(clap::Args, Debug)]
pub(super) struct LongArgs {
    /// Save finished work in this folder every few seconds; the same command then resumes
    #[arg(long, value_name = "DIR", conflicts_with = "simulate")]
    state: Option<PathBuf>,

    /// Count only part I of K, from 1; `auto` takes the part from mpirun or srun
    #[arg(long, value_name = "I/K|auto", requires = "state", value_parser = choice)]
    shard: Option<Choice>,
}

#[derive(Clone, Copy, Debug)]
enum Choice {
    Auto,
    Given(Shard),
}

fn choice(text: &str) -> Result<Choice, String> {
    match text {
        "auto" => Ok(Choice::Auto),
        _ => (text.parse().map(Choice::Given)).map_err(|advice| format!("{advice}, or auto")),
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

impl LongArgs {
    pub(super) fn saves(&self) -> bool {
        self.state.is_some()
    }

    /// The part to count, if the count is divided.
    pub(super) fn shard(&self) -> Result<Option<Shard>> {
        let resolve = |choice: Choice| match choice {
            Choice::Auto => shard::shard_from_launcher(variable),
            Choice::Given(shard) => Ok(shard),
        };
        self.shard.map(resolve).transpose()
    }

    /// Has `solve` count `shard`, or everything. The answer includes what earlier runs saved; the
    /// nodes and the time are this run's.
    pub(super) fn solve<W>(
        &self,
        subject: impl FnOnce() -> Result<Subject>,
        (choice, description): Chosen<'_>,
        context: &Context,
        shard: Option<Shard>,
        solve: impl FnOnce(&Context) -> Result<Solved<W>>,
    ) -> Result<Solved<W>> {
        let Some(dir) = &self.state else {
            return solve(context);
        };
        ensure!(
            description.divisible,
            "{choice} does not count in numbered tasks, so --state cannot save its work; \
             `searchbench list` marks the engines that do as divisible"
        );
        let count = Count::new(subject()?, choice);
        let journal = Journal::open(dir, count, shard.unwrap_or(Shard::WHOLE))?;
        let cpus = system::logical_cpus().unwrap_or(1);
        let advice = shard::binding_advice(variable, system::usable_cpus(), cpus);
        for remark in journal.remark().into_iter().chain(advice.as_deref()) {
            note!("{remark}");
        }
        let (mut solved, total) = journal.run(context, solve)?;
        solved.outcome.answer = total;
        Ok(solved)
    }
}

//! `--state` and `--shard`: counts that outlast a process, or take many.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use searchbench_engines::Context;

use super::output::note;
use super::single::{Chosen, Solved};
use crate::shard::{self, Count, Journal, Shard, ShardChoice, Subject};
use crate::system;

#[derive(clap::Args, Debug)]
pub(super) struct LongArgs {
    /// Save finished work in this folder every few seconds; the same command then resumes
    #[arg(long, value_name = "DIR", conflicts_with = "simulate")]
    state: Option<PathBuf>,

    /// Count only part I of K, from 1; `auto` takes the part from mpirun or srun
    #[arg(long, value_name = "I/K|auto", requires = "state")]
    shard: Option<ShardChoice>,
}

impl LongArgs {
    pub(super) fn saves(&self) -> bool {
        self.state.is_some()
    }

    /// The part to count, if the count is divided.
    pub(super) fn shard(&self) -> Result<Option<Shard>> {
        self.shard.map(ShardChoice::resolve).transpose()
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
        let advice = shard::binding_advice(shard::variable, system::usable_cpus(), cpus);
        for remark in journal.remark().into_iter().chain(advice.as_deref()) {
            note!("{remark}");
        }
        let (mut solved, total) = journal.run(context, solve)?;
        solved.outcome.answer = total;
        Ok(solved)
    }
}

//! The flags of the commands that answer single instances.

use std::path::PathBuf;

use searchbench_kit::MAX_THREADS;
use searchbench_measuring::shard::ShardChoice;

/// `--engine`, `--threads`, `--simulate` and `--json`.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct EngineArgs {
    /// The engine, from `searchbench list` [default: the fastest exact one for the instance]
    #[arg(long, value_name = "NAME[:KEY=VALUE,...]")]
    pub engine: Option<String>,

    /// Threads for a parallel engine [default: the CPUs that this process may use]
    #[arg(long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// Run on P simulated workers, whose clocks count nodes; the figures repeat on any machine
    #[arg(long, value_name = "P", value_parser = thread_count, conflicts_with = "threads")]
    #[arg(allow_negative_numbers = true)]
    pub simulate: Option<usize>,

    /// Print one JSON object a line, and nothing else
    #[arg(long)]
    pub json: bool,
}

pub(super) fn thread_count(text: &str) -> Result<usize, String> {
    crate::number::whole(text, 1..=MAX_THREADS)
}

/// `--state` and `--shard`: searches that outlast a process, and counts that take many.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct LongArgs {
    /// Save the search in this folder every few seconds; the same command then resumes
    #[arg(long, value_name = "DIR", conflicts_with = "simulate")]
    pub state: Option<PathBuf>,

    /// Count only part I of K, from 1; `auto` takes the part from mpirun or srun
    #[arg(long, value_name = "I/K|auto", requires = "state")]
    pub shard: Option<ShardChoice>,

    /// Resume what another build of this program saved, since your change cannot affect the tree
    #[arg(long, requires = "state")]
    pub same_tree: bool,
}

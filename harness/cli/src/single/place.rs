//! Where a search runs: on this machine, on simulated machines, or on the ranks of an MPI job.

use std::time::Duration;

use anyhow::{Result, ensure};
use searchbench_kit::MAX_THREADS;
use searchbench_measuring::{shard, suite, system};
use searchbench_results::units::counted;
use searchbench_runner::protocol::dialogue::{Rank, Workers};
use serde_json::{Value as Json, json};

use super::args::{EngineArgs, thread_count};

/// `--mpi`, `--machines` and `--latency`.
#[derive(clap::Args, Debug)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("network").args(["mpi", "machines"]))]
pub(crate) struct ClusterArgs {
    /// Share one search among all ranks of mpirun or srun, each with --threads of its own
    #[arg(long, conflicts_with_all = ["simulate", "shard"])]
    pub mpi: bool,

    /// Divide the simulated workers among M machines, which talk only in messages
    #[arg(long, value_name = "M", value_parser = thread_count, requires = "simulate")]
    machines: Option<usize>,

    /// The time that a message takes between simulated machines [default: 20us]. With --mpi, it is
    /// added to the real one
    #[arg(long, value_name = "TIME", value_parser = suite::parse_latency, requires = "network")]
    pub latency: Option<Duration>,
}

#[derive(Clone, Copy)]
pub(crate) enum Place {
    Here,
    /// So many simulated machines, and the latency between them.
    Machines(usize, Duration),
    Rank(Rank),
}

impl ClusterArgs {
    /// The place of a search that is not under MPI.
    pub(crate) fn simulated(&self) -> Place {
        let latency = self.latency.unwrap_or(suite::DEFAULT_LATENCY);
        (self.machines).map_or(Place::Here, |machines| Place::Machines(machines, latency))
    }
}

impl Place {
    /// Whether this process prints the result, and saves the search.
    pub(crate) fn leads(self) -> bool {
        !matches!(self, Self::Rank(Rank { rank: 1.., .. }))
    }

    pub(super) fn ranks(self) -> Option<usize> {
        match self {
            Self::Rank(rank) => Some(rank.ranks),
            _ => None,
        }
    }

    /// So many real `threads` in words, as in `4 ranks of 2 threads`.
    pub(super) fn threads(self, threads: usize) -> String {
        let ranks = self.ranks().map(|ranks| counted(ranks, "rank") + " of ");
        ranks.unwrap_or_default() + &counted(threads, "thread")
    }

    /// The fields that it adds to a line of JSON.
    pub(super) fn fields(self) -> Json {
        match self {
            Self::Here => json!({}),
            Self::Machines(machines, latency) => {
                json!({ "machines": machines, "latency_seconds": latency.as_secs_f64() })
            }
            Self::Rank(rank) => json!({ "ranks": rank.ranks }),
        }
    }

    /// The flag that asks for a cluster, if one does.
    pub(super) fn flag(self) -> Option<&'static str> {
        match self {
            Self::Here => None,
            Self::Machines(..) => Some("--machines"),
            Self::Rank(_) => Some("--mpi"),
        }
    }

    /// The workers to start. Ranks on one machine share its CPUs, unless they are told otherwise.
    pub(super) fn workers(self, engine: &EngineArgs) -> Result<Workers> {
        let share = || {
            let neighbours = self
                .ranks()
                .and_then(|_| shard::local_ranks(shard::variable))?;
            Some((system::logical_cpus()? / neighbours).max(1))
        };
        let usable = || {
            system::usable_cpus()
                .min(share().unwrap_or(MAX_THREADS))
                .min(MAX_THREADS)
        };
        Ok(match (engine.simulate, self) {
            (Some(workers), Self::Machines(machines, latency)) => {
                ensure!(
                    machines <= workers,
                    "--machines {machines} needs a worker for each, but --simulate gives {workers}"
                );
                Workers::Machines(workers, machines, latency)
            }
            (Some(workers), _) => Workers::Simulated(workers),
            (None, _) => Workers::Threads(engine.threads.unwrap_or_else(usable)),
        })
    }
}

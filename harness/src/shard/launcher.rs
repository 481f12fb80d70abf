//! Learns this process's shard from the launcher that started it.

use anyhow::{Context as _, Result, bail};

use super::part::Shard;

/// The variables for a rank, from 0, and for the number of ranks. MPI's come first, since `mpirun`
/// inside a Slurm job passes on Slurm's, which then describe the job.
const LAUNCHERS: [(&str, &str); 4] = [
    (OPEN_MPI_RANK, "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_NTASKS"),
];

const OPEN_MPI_RANK: &str = "OMPI_COMM_WORLD_RANK";

/// The shard that the launcher's environment variables give this process.
pub(crate) fn shard_from_launcher(variable: impl Fn(&str) -> Option<String>) -> Result<Shard> {
    let launcher = LAUNCHERS
        .iter()
        .find_map(|names| Some((names, variable(names.0)?, variable(names.1)?)));
    // An array's indices may start anywhere, step or skip, and each element is a lone rank 0.
    let is_alone = launcher.as_ref().is_none_or(|(_, _, size)| size == "1");
    if is_alone && variable("SLURM_ARRAY_TASK_ID").is_some() {
        bail!(
            "--shard auto cannot tell the number of parts in a Slurm array; \
             submit --array=1-K and use --shard $SLURM_ARRAY_TASK_ID/K"
        );
    }
    let Some((names, rank, size)) = launcher else {
        bail!("--shard auto found no launcher; start it with mpirun or srun, or use --shard I/K");
    };
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let shard = || Shard::new(number(&rank)?.checked_add(1)?, number(&size)?);
    shard().with_context(|| {
        format!(
            "{}={rank:?} is not a rank below {}={size:?}; use --shard I/K",
            names.0, names.1
        )
    })
}

/// A warning if Open MPI has bound its ranks so that some of the machine's `cpus` stay idle, while
/// this rank may use `usable` of them. Only the first rank gives it.
pub(crate) fn binding_advice(
    variable: impl Fn(&str) -> Option<String>,
    usable: usize,
    cpus: usize,
) -> Option<String> {
    variable(OPEN_MPI_RANK).filter(|rank| rank == "0")?;
    let ranks: usize = variable("OMPI_COMM_WORLD_LOCAL_SIZE")?.parse().ok()?;
    (usable.saturating_mul(ranks) < cpus).then(|| {
        format!(
            "this rank may use only {usable} of {cpus} CPUs; \
             to use them all, give mpirun --bind-to none"
        )
    })
}

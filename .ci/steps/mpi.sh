#!/usr/bin/env bash
# Counts N=16 and a tree with four Open MPI ranks, and N=16 with the Slurm script, and merges the parts.
set -euo pipefail

export SEARCHBENCH=${SEARCHBENCH:-target/release/searchbench}
state=$(mktemp -d)
trap 'rm -r "$state"' EXIT

expect_four_parts() {
    "$SEARCHBENCH" merge "$1" --json | grep "\"answer\":$2,"'.*"parts":4,"checked":"known"'
}

# CI may run as root, on fewer than four CPUs, and without the ssh that local ranks never use.
on_four_ranks() {
    OMPI_MCA_plm_rsh_agent=false mpirun --allow-run-as-root --oversubscribe --bind-to none -n 4 \
        "$SEARCHBENCH" "$@" --threads 1 --shard auto
}

on_four_ranks queens 16 --state "$state/mpi"
expect_four_parts "$state/mpi" 14772512

on_four_ranks solve uts T1 --state "$state/tree"
expect_four_parts "$state/tree" 4130071

for index in 3 1 4 2; do
    SLURM_ARRAY_TASK_ID=$index scripts/queens.sbatch 16 4 "$state/slurm"
done
expect_four_parts "$state/slurm" 14772512

#!/usr/bin/env bash
# Counts N=16 with four Open MPI ranks, and again with the Slurm script, and merges the parts.
set -euo pipefail

if ! command -v mpirun >/dev/null; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" apt-get install -qy --no-install-recommends openmpi-bin
fi

export SEARCHBENCH=${SEARCHBENCH:-target/release/searchbench}
state=$(mktemp -d)
trap 'rm -r "$state"' EXIT

expect_four_parts() {
    "$SEARCHBENCH" merge "$1" --json | grep '"answer":14772512,.*"parts":4,"checked":"known"'
}

# CI may run as root, on fewer than four CPUs, and without the ssh that local ranks never use.
OMPI_MCA_plm_rsh_agent=false mpirun --allow-run-as-root --oversubscribe --bind-to none -n 4 \
    "$SEARCHBENCH" queens 16 --threads 1 --state "$state/mpi" --shard auto
expect_four_parts "$state/mpi"

for index in 3 1 4 2; do
    SLURM_ARRAY_TASK_ID=$index scripts/queens.sbatch 16 4 "$state/slurm"
done
expect_four_parts "$state/slurm"

#!/usr/bin/env bash
# Counts N-Queens as a Slurm array job, one part for each element:
#
#     job=$(sbatch --parsable --array=1-64 scripts/queens.sbatch 23 64 q23)
#     sbatch --dependency="afterany:$job" --wrap 'searchbench merge q23'
#
# The arguments are N, the number of parts K, a folder that every node can write, and any more
# options for `searchbench queens`. K is given, not inferred, so that the array may be any subset
# of 1 to K: submit again with just the parts that `merge` names, and they resume.
#
#SBATCH --job-name=queens
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=2G
#SBATCH --requeue
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=1-K queens.sbatch N K DIR [OPTION...]" >&2
    exit 2
fi

# Unless Slurm confines the job, the default would be every CPU of the node.
options=("${@:4}")
[[ " ${options[*]-} " == *" --threads"* ]] || options+=(--threads "${SLURM_CPUS_PER_TASK:-1}")

exec "${SEARCHBENCH:-searchbench}" queens "$1" --shard "$SLURM_ARRAY_TASK_ID/$2" --state "$3" "${options[@]}"

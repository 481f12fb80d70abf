#!/usr/bin/env bash
# Counts the instructions of the release build.
set -euo pipefail

searchbench=${SEARCHBENCH:-target/release/searchbench}

# A build's counts must equal its own to the instruction.
"$searchbench" check bench.toml --filter othello --against "$searchbench" \
    --measure instructions --threshold 0% --budget 1ms --on-inconclusive fail

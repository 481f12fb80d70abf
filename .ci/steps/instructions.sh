#!/usr/bin/env bash
# Counts the instructions of the release build.
set -euo pipefail

searchbench=${SEARCHBENCH:-target/release/searchbench}

"$searchbench" check bench.toml --filter othello --against "$searchbench" \
    --measure instructions --on-inconclusive fail

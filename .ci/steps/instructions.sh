#!/usr/bin/env bash
# Counts the instructions of the release build.
set -euo pipefail

searchbench=${SEARCHBENCH:-target/release/searchbench}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# A build's counts must equal its own to the instruction.
"$searchbench" check bench.toml --filter 'queens|othello' --against "$searchbench" \
    --measure instructions --threshold 0% --budget 1ms --on-inconclusive fail
"$searchbench" run bench.toml --filter queens --measure instructions --rounds 1 --format none --out "$work/run" >/dev/null
"$searchbench" export "$work/run" --to github-action-benchmark | grep -F '(instructions)'

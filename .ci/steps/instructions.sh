#!/usr/bin/env bash
# Installs valgrind, which ignored tests need too, and counts the instructions of the release build.
set -euo pipefail

if ! command -v valgrind >/dev/null; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" apt-get install -qy --no-install-recommends valgrind
fi

searchbench=${SEARCHBENCH:-target/release/searchbench}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# A build's counts must equal its own to the instruction.
"$searchbench" check bench.toml --against "$searchbench" --measure instructions \
    --threshold 0% --budget 1ms --on-inconclusive fail
"$searchbench" run bench.toml --filter queens --measure instructions --rounds 1 --format none --out "$work/run" >/dev/null
"$searchbench" export "$work/run" --to github-action-benchmark | grep -F '(instructions)'

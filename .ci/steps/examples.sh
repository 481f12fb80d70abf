#!/usr/bin/env bash
# Runs the commands in docs/extending.md, and verifies the examples' engines.
set -euo pipefail

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

cargo build --release --package searchbench --examples
while read -r command; do
    if [[ $command == *" -- run "* ]]; then
        command+=" --rounds 2 --format svg --out $(mktemp -d -p "$results")"
    fi
    echo "$command"
    bash -c "$command" >/dev/null
done < <(grep '^cargo run ' docs/extending.md)

cargo run --quiet --release --example move_ordering -- verify fewest-discs
cargo run --quiet --release --example sudoku -- verify fewest

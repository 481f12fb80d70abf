#!/usr/bin/env bash
# Regenerates results/, a folder for each suite. Run it on a quiet machine.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(full scaling cluster study)
usage="usage: scripts/results.sh [SUITE...]
The suites are: ${all[*]}. The default is all of them.
Nothing in results/ is replaced until every answer is right and every figure is within 5%.
After a miss or an interruption, run it again: it goes on from the samples that it has.
SEARCHBENCH names a binary to use in place of a new release build.
example: scripts/results.sh scaling cluster"

for name in "$@"; do
    [[ $name != -h && $name != --help ]] || { echo "$usage" && exit; }
    [[ $name != *" "* && " ${all[*]} " == *" $name "* ]] ||
        { echo "error: \`$name\` is no published suite; choose from: ${all[*]}" >&2 && exit 2; }
done
(($# > 0)) || set -- "${all[@]}"

if [[ -z ${SEARCHBENCH:-} ]]; then
    cargo build --release --locked --package searchbench
    SEARCHBENCH=${CARGO_TARGET_DIR:-target}/release/searchbench
fi

# A report gives the command that was typed, so the binary runs under the name that users have.
named=$(mktemp -d)
trap 'rm -rf "$named"' EXIT
cp "$(command -v "$SEARCHBENCH")" "$named/searchbench"
SEARCHBENCH=$named/searchbench

# Only the same binary can go on with a run, so each has a folder of its own.
new=results/.new/$(cksum <"$SEARCHBENCH" | cut -d' ' -f1)

measure() {
    local out=$new/$1 arguments seconds spent figures
    case $1 in
    full) arguments=(full) seconds=420 ;;
    scaling) arguments=(scaling) seconds=300 ;;
    cluster) arguments=(cluster) seconds=150 ;;
    study) arguments=(study --precision 5%) seconds=480 ;;
    esac
    # A run's budget counts all its starts, so each start adds to it.
    if [[ -f $out/run.json ]]; then
        spent=$(sed -nE 's/.*"spent_seconds": ([0-9]+).*/\1/p' "$out/run.json")
        arguments+=(--resume)
    fi
    "$SEARCHBENCH" run "${arguments[@]}" --budget "$((${spent:-0} + seconds))s" --format svg --out "$out" || return
    figures=$("$SEARCHBENCH" export "$out" --to json) || return
    [[ $figures == *'"precision_met": true'* && $figures != *'"precision_met": false'* ]]
}

trap 'exit 130' INT
failed=()
for name in "$@"; do
    printf '\n== [%d s] %s\n' "$SECONDS" "$name"
    measure "$name" || failed+=("$name")
done
if ((${#failed[@]} > 0)); then
    echo "error: results/ is unchanged, since these failed or missed their precision: ${failed[*]}" >&2
    echo "Run the same command again to go on from $new, or first delete a suite's folder there to measure it afresh." >&2
    exit 1
fi

for name in "$@"; do
    # `searchbench report` writes these again.
    rm -rf "results/$name" "$new/$name"/{.lock,report.html,tables}
    mv "$new/$name" "results/$name"
done
printf '\n== [%d s] regenerated in results/: %s\n' "$SECONDS" "$*"

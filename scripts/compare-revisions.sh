#!/usr/bin/env bash
# Checks one git revision against an older one. It is short for `searchbench check --since OLD --until NEW`.
set -euo pipefail

usage="usage: $0 OLD [NEW] [-- ARGUMENTS FOR searchbench check]
NEW defaults to HEAD. Changes that are not committed take no part.
example: $0 main HEAD -- targets --filter queens --threshold 3%"

revisions=()
while (($# > 0)) && [[ $1 != -- ]]; do
    [[ $1 == -h || $1 == --help ]] && echo "$usage" && exit
    revisions+=("$1")
    shift
done
((${#revisions[@]} == 1 || ${#revisions[@]} == 2)) || { echo "$usage" >&2 && exit 2; }

searchbench=(cargo run --quiet --release --manifest-path "$(dirname "$0")/../Cargo.toml" --)
[[ -z ${SEARCHBENCH-} ]] || searchbench=("$SEARCHBENCH")
exec "${searchbench[@]}" check --since="${revisions[0]}" --until="${revisions[1]:-HEAD}" "${@:2}"

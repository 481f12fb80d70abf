#!/usr/bin/env bash
# Builds two git revisions, and checks the newer against the older.
set -euo pipefail

usage="usage: $0 OLD [NEW] [-- ARGUMENTS FOR searchbench check]
NEW defaults to HEAD. Changes that are not committed take no part.
example: $0 main HEAD -- targets --filter queens --threshold 3%"

refuse() {
    echo "$1" >&2
    exit 2
}

revisions=()
while (($# > 0)) && [[ $1 != -- ]]; do
    [[ $1 == -h || $1 == --help ]] && echo "$usage" && exit
    revisions+=("$1")
    shift
done
(($# == 0)) || shift
((${#revisions[@]} == 1 || ${#revisions[@]} == 2)) || refuse "$usage"

root=$(git rev-parse --show-toplevel) || exit 2
work=$root/target/revisions

resolve() {
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" ||
        refuse "error: \`$1\` is no revision here; in a shallow clone, fetch it first"
}
old=$(resolve "${revisions[0]}")
new=$(resolve "${revisions[1]:-HEAD}")

# Both builds use one path and one target folder, so they share the compiled dependencies and
# differ only where the sources do. `tar -m` gives the files a fresh time, or Cargo would keep the
# first build.
build() {
    echo "Building the $1 revision: $(git log -1 --format='%h %s' "$2")" >&2
    rm -rf "$work/source"
    mkdir -p "$work/source"
    git -C "$root" archive "$2" | tar -xm -C "$work/source"
    (cd "$work/source" && cargo build --quiet --release --bin searchbench --target-dir "$work/target") ||
        refuse "error: the $1 revision does not build"
    cp "$work/target/release/searchbench" "$work/$1"
}
build old "$old"
build new "$new"

exec "$work/new" check --against "$work/old" "$@"

#!/usr/bin/env bash
# Regenerates results/, a folder for each suite. Run it on a quiet machine.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(full scaling ablation languages)
usage="usage: scripts/results.sh [SUITE...]
The suites are: ${all[*]}. The default is all of them.
SEARCHBENCH names a binary to use in place of a new release build.
example: scripts/results.sh scaling ablation"

for name in "$@"; do
    case $name in
    -h | --help) echo "$usage" && exit ;;
    full | scaling | ablation | languages) ;;
    *) echo "error: \`$name\` is no published suite; choose from: ${all[*]}" >&2 && exit 2 ;;
    esac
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

measure() {
    local name=$1 suite=$1 new=results/.new/$1
    [[ $name != languages ]] || suite=engines/ports/languages.toml
    rm -rf "$new"
    "$SEARCHBENCH" run "$suite" --format svg --out "$new" || return
    # `searchbench report` writes these again.
    rm -rf "$new"/{.lock,report.html,tables}
}

trap 'exit 130' INT
measured=()
failed=()
for name in "$@"; do
    printf '\n== [%d s] %s\n' "$SECONDS" "$name"
    if measure "$name"; then measured+=("$name"); else failed+=("$name"); fi
done

# A run replaces the published one only when it is whole and every answer was right. That waits
# until all have run, or the later ones would record a work tree with changes.
for name in ${measured[@]+"${measured[@]}"}; do
    rm -rf "results/$name"
    mv "results/.new/$name" "results/$name"
done
if ((${#failed[@]} > 0)); then
    echo "error: not regenerated: ${failed[*]}; what was measured is in results/.new" >&2
    exit 1
fi
printf '\n== [%d s] regenerated in results/: %s\n' "$SECONDS" "$*"

#!/usr/bin/env bash
# Runs the engines' tests on an emulated 64-bit ARM, and holds them to the baseline's node counts.
#   usage: scripts/test-arm.sh [tests|counts]    (the default is both)
# On Debian it needs:
#   apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
#   rustup target add aarch64-unknown-linux-gnu
set -euo pipefail
cd "$(dirname "$0")/.."

target=aarch64-unknown-linux-gnu
emulator="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$emulator

refuse() { echo "error: $*" >&2 && exit 2; }
[[ ${1-tests} =~ ^(tests|counts)$ ]] || refuse "usage: scripts/test-arm.sh [tests|counts]"
command -v aarch64-linux-gnu-gcc >/dev/null || refuse "install gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
command -v qemu-aarch64 >/dev/null || refuse "install qemu-user"
[[ -d $(rustc --print target-libdir --target $target) ]] || refuse "run: rustup target add $target"

if [[ ${1-tests} == tests ]]; then
    cargo test --locked --target $target --package=searchbench-{kit,tables,queens,othello{,-rules,-solver},clique,uts,puzzle15} --tests --no-fail-fast
fi

if [[ ${1-counts} == counts ]]; then
    # An emulator's times and memory mean nothing, so the suite loses its targets and gets more time.
    suite=$(mktemp --suffix .toml)
    trap 'rm -f "$suite"' EXIT
    awk '/^\[/ { is_target = /^\[\[target\]\]/ } /^timeout/ { $0 = "timeout = \"10m\"" } !is_target' \
        harness/suites/targets.toml >"$suite"
    SEARCHBENCH_RUNNER=$emulator cargo run --locked --target $target --package searchbench -- \
        check "$suite" --baseline harness/suites/targets.baseline.json --rounds 1
fi

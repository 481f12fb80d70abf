#!/usr/bin/env bash
# Type-checks and lints the workspace for other systems. Nothing is linked or run.
#   usage: scripts/check-targets.sh [TARGET...]
# Each target needs its standard library: rustup target add TARGET
set -euo pipefail
cd "$(dirname "$0")/.."

(($# > 0)) || set -- aarch64-apple-darwin x86_64-pc-windows-msvc

# SQLite would be compiled by the target's C compiler. This has it sought as a library, which a
# check never links.
export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_NO_PKG_CONFIG=1 SQLITE3_LIB_DIR=unused

cargo clippy --workspace --all-targets --locked --keep-going "${@/#/--target=}" -- -D warnings

#!/usr/bin/env bash
# Installs what the ports need, and runs each language's linter and type checker on its port.
set -euo pipefail

missing=()
for need in cc:gcc c++:g++ go:golang-go javac:default-jdk-headless node:nodejs npm:npm python3:python3-venv; do
    command -v "${need%%:*}" >/dev/null || missing+=("${need#*:}")
done
if ((${#missing[@]} > 0)); then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" apt-get install -qy --no-install-recommends "${missing[@]}"
fi

tools=$PWD/target/tools
if [[ ! -x $tools/python/bin/mypy || ! -x $tools/python/bin/ruff ]]; then
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --disable-pip-version-check mypy==2.5.0 ruff==0.17.8
fi

cd engines/ports
[[ -x javascript/node_modules/.bin/eslint ]] || npm --prefix javascript ci --no-audit --no-fund

warnings=(-Wall -Wextra -Wpedantic -Wshadow -Werror -fsyntax-only)
cc -std=c17 "${warnings[@]}" c/*.c
c++ -std=c++20 "${warnings[@]}" cpp/*.cpp

gofmt -d go | (! grep .)
(cd go && go vet .)

javac -Xlint:all -Werror -d "$tools/java" java/*.java

npm --prefix javascript run --silent lint

"$tools/python/bin/ruff" check --no-cache python
"$tools/python/bin/ruff" format --no-cache --diff python
"$tools/python/bin/mypy" --strict --cache-dir "$tools/mypy" python

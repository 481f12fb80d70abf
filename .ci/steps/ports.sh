#!/usr/bin/env bash
# Installs each language's linter and type checker, and runs them on its port.
set -euo pipefail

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

name: Times

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    if: ${{ !github.event.created }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: Swatinem/rust-cache@v2
      - name: Check targets, node counts, and time against the base
        env:
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        run: |
          [ -z "$BEFORE" ] || git fetch --depth=1 origin "$BEFORE"
          cargo run --release -- check --since "${BEFORE:-HEAD^}" \
            --budget 15m --markdown "$GITHUB_STEP_SUMMARY" --junit check.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: check
          path: check.xml

name: Performance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    if: ${{ !github.event.created }} # a branch's first push has nothing before it
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose parent HEAD^ is the base
      - uses: Swatinem/rust-cache@v2
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - name: Compare with the base
        env:
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        run: |
          [ -z "$BEFORE" ] || git fetch --depth=1 origin "$BEFORE"
          cargo run --release -- check bench.toml --since "${BEFORE:-HEAD^}" \
            --measure instructions --markdown check.md --junit check.xml
      - name: Show the verdicts
        if: ${{ !cancelled() && hashFiles('check.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL: ${{ github.event.pull_request.number }}
        run: |
          cat check.md >>"$GITHUB_STEP_SUMMARY"
          [ -z "$PULL" ] || gh pr comment "$PULL" --body-file check.md --edit-last --create-if-none ||
            echo "::warning::Could not comment. A pull request from a fork may not."

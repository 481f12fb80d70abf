name: Performance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the first parent of a pull request's merge commit is its base
      - name: Check targets, node counts, and time against the parent
        run: >-
          scripts/compare-revisions.sh HEAD^ HEAD --
          --budget 2m --junit check.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: check
          path: check.xml

#!/usr/bin/env bash
# Type-checks the web page's scripts.
set -euo pipefail

npx --yes --prefer-offline --package typescript@5.9.3 tsc --project play/page

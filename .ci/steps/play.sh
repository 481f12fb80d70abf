#!/usr/bin/env bash
# Installs what the game's ignored tests drive, and type-checks the web page's scripts.
set -euo pipefail

missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v chromedriver >/dev/null || missing+=(chromium-driver)
command -v tmux >/dev/null || missing+=(tmux)
command -v npx >/dev/null || missing+=(npm)
[[ -x /usr/games/gtp-rhino ]] || missing+=(grhino)
if ((${#missing[@]})); then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
fi

npx --yes --prefer-offline --package typescript@5.9.3 tsc --project play/page

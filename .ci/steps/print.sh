#!/usr/bin/env bash
# Installs what the ignored tests of printed reports need: LaTeX, Chromium and a reader of PDF.
set -euo pipefail

missing=()
command -v pdflatex >/dev/null || missing+=(texlive-latex-base)
command -v pdftotext >/dev/null || missing+=(poppler-utils)
command -v chromium >/dev/null || missing+=(chromium)
if ((${#missing[@]})); then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
fi

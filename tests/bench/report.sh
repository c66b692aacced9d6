#!/usr/bin/env bash
# Times report.html in Chromium, on a made-up run. Exits 1 if the page is over 20 MB, or if the
# median of any step is over 2 s. It needs 'npm ci' to have been run in tests/browser.
# Usage: report.sh BUILD_DIR [DEVICES [CASES]]
set -euo pipefail

BUILD_DIR=$(realpath "${1:?usage: report.sh BUILD_DIR [DEVICES [CASES]]}")
export BUILD_DIR
bench=$(realpath "$(dirname "$0")/../browser/bench.js")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
node "$bench" "${2:-10}" "${3:-20000}"

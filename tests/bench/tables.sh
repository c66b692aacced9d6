#!/usr/bin/env bash
# Prints the tables of docs/support.md from the journals of some runs.
# Usage: tables.sh support|errors RESULTS_DIR...
set -euo pipefail

usage() {
    echo "usage: tables.sh support|errors RESULTS_DIR..." >&2
    exit 64
}

[[ $# -ge 2 && $1 == @(support|errors) ]] || usage
table=$1
shift
jq -nr --arg table "$table" -f "$(dirname "$0")/tables.jq" "${@/%//results.jsonl}"

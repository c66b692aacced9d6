#!/usr/bin/env bash
# Times the math matrix on a compile-only target: batched on all cores, and with one compilation a
# case, one after another. Fails unless the first is 10 times faster. The ratio of the CPU times is
# what batching alone gains.
# Usage: targets.sh PROGRAM ARCH [OPTION...]    such as: targets.sh build/gpuconform gfx906
set -euo pipefail
program=$1 target=$2
shift 2
[[ " $* " == *" -t "* ]] || set -- -t '^math\.' "$@"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

measure() {
    local TIMEFORMAT='%R %U %S'
    { time "$program" run --target "$target" -d "^(hip|cuda)-${target/_/-}" -o "$scratch/$1" "${@:2}" \
        >"$scratch/log" 2>&1; } 2>>"$scratch/times" || {
        tail "$scratch/log"
        exit 1
    }
}

measure batched "$@" -j "$(nproc)"
measure alone "$@" -j 1 --no-batch
awk -v cases="$(grep -c '"status": *"compiled"' "$scratch/batched/results.jsonl")" -v cores="$(nproc)" '
    { wall[NR] = $1; cpu[NR] = $2 + $3 }
    END {
        printf "%d cases, batched on %d cores: %.1f s, %.1f s of CPU\n", cases, cores, wall[1], cpu[1]
        printf "one compilation a case: %.1f s, %.1f s of CPU\n", wall[2], cpu[2]
        printf "%.1f times faster, with %.1f times less CPU\n", wall[2] / wall[1], cpu[2] / cpu[1]
        exit wall[2] < 10 * wall[1]
    }' "$scratch/times"

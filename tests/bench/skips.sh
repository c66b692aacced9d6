#!/usr/bin/env bash
# Times a run with longer and longer lists of skips. The last pattern skips every case, so the time
# is that of the list alone. Half of the patterns name a case, and the rest match nothing.
# Usage: skips.sh GPUCONFORM DRIVER [LENGTH...]
set -euo pipefail
gpuconform=${1:?name the program} driver=${2:?name a driver file}
lengths=("${@:3}")
((${#lengths[@]})) || lengths=(0 2000 10000 20000)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$gpuconform" list --depth full | sed 's/\./\\./g' |
    awk '{ print $0 "$"; print "dEQP-VK\\." $0 "\\..*" }' >"$scratch/patterns"
for length in "${lengths[@]}"; do
    { head -n "$length" "$scratch/patterns" && echo .; } >"$scratch/skips.txt"
    TIMEFORMAT="$length patterns: %2U s of CPU"
    time "$gpuconform" run --driver "$driver" --skips "$scratch/skips.txt" -o "$scratch/$length" \
        >/dev/null 2>&1 || (($? == 77))
done

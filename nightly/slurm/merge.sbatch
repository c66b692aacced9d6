#!/usr/bin/env bash
#SBATCH --job-name=gpuconform-merge
# Argument: FOLDER
"${GPUCONFORM:-gpuconform}" report "$1"/shards/* -o "$1/report"
status=$?
for refused in "$1"/refused-*; do
    [[ -e $refused ]] || continue
    echo "Shard ${refused##*-} refused to run, so its results are not of this job; see its log." >&2
    status=1
done
exit $status

#!/usr/bin/env bash
# Runs gpuconform as a Slurm job array, and then merges the shards into FOLDER/report.
# Prints the id of the merge job, whose exit status is the run's.
# If some shards did not finish, the same command finishes those. If all did, it starts afresh.
#
# Slurm takes its options from variables, as in SBATCH_PARTITION=gpu SBATCH_GRES=gpu:1.
# GPUCONFORM names the program, if it is not on the PATH. All nodes must see FOLDER.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 FOLDER SHARDS [OPTION of gpuconform run...]" >&2
    exit 64
fi
here=$(dirname "$0")
mkdir -p "$1/logs"
folder=$(cd "$1" && pwd)
shards=$2

unfinished=
for ((shard = 1; shard <= shards; shard++)); do
    grep -qs '^{"record":"end"' "$folder/shards/$shard/results.jsonl" || unfinished+=${unfinished:+,}$shard
done
# Last night's shards must not stand in for one of tonight's that never starts.
[[ $unfinished ]] || mv "$folder/shards" "$(mktemp -d "$folder/earlier-XXXXXX")"
[[ -d $folder/shards ]] || unfinished=1-$shards

array=$(sbatch --parsable --array="$unfinished" --output="$folder/logs/shard-%a.log" \
    "$here/shard.sbatch" "$folder" "$shards" "${@:3}")
# The merge needs no GPU. It runs however the shards end, and names any that is missing.
merge=$(env -u SBATCH_GRES -u SBATCH_GPUS sbatch --parsable --dependency="afterany:${array%%;*}" \
    --output="$folder/logs/merge.log" "$here/merge.sbatch" "$folder")
echo "${merge%%;*}"

#!/usr/bin/env bash
#SBATCH --job-name=gpuconform
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array. Arguments: FOLDER SHARDS [OPTION...]
# The shard is spelled out so that one task can be submitted again on its own.
refused=$1/refused-$SLURM_ARRAY_TASK_ID
rm -f "$refused"
"${GPUCONFORM:-gpuconform}" run --shard "$SLURM_ARRAY_TASK_ID/$2" --resume \
    -o "$1/shards/$SLURM_ARRAY_TASK_ID" "${@:3}"
status=$?
# A refusal leaves an earlier run in the folder, which the merge must not take for this one.
((status != 64)) || touch "$refused"
exit $status

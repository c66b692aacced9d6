#!/usr/bin/env bash
#SBATCH --job-name=gpuconform-merge
# Argument: FOLDER
exec "${GPUCONFORM:-gpuconform}" report "$1"/shards/* -o "$1/report"

#!/bin/bash
# Usage: sbatch jobs/detect.sbatch GRAPH RESULT [FLAG...]
# Ranks the anomalous sets of a graph. The same submission resumes a job that was stopped.
#SBATCH --job-name=residua-detect
#SBATCH --ntasks=4
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120
# shellcheck source=jobs/batch.sh
source "${RESIDUA_HOME:-.}/jobs/batch.sh" || exit
graph=${1:?give a graph} result=${2:?give a result file}

requeue_if_overdue "$result.checkpoint"
srun "$RESIDUA" detect "$graph" --output "$result" --checkpoint "$result.checkpoint" \
  --config "$RESIDUA_HOME/configs/detect.toml" "${@:3}" || requeue_if_checkpointed
rm -rf -- "$result.checkpoint"

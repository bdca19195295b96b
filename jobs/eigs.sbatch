#!/bin/bash
# Usage: sbatch jobs/eigs.sbatch GRAPH RESULT [FLAG...]
# Computes the largest eigenpairs of a graph's residual. The same submission resumes a job that was stopped.
#SBATCH --job-name=residua-eigs
#SBATCH --ntasks=4
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120
# shellcheck source=jobs/batch.sh
source "${RESIDUA_HOME:-.}/jobs/batch.sh" || exit
graph=${1:?give a graph} result=${2:?give a result file}

requeue_if_overdue "$result.checkpoint"
srun "$RESIDUA" eigs "$graph" --output "$result" --checkpoint "$result.checkpoint" \
  --config "$RESIDUA_HOME/configs/eigs.toml" "${@:3}" || requeue_if_checkpointed
rm -rf -- "$result.checkpoint"

#!/bin/bash
# Usage: sbatch jobs/scaling.sbatch RESULT [GRAPH] [FLAG...]
# Times the eigensolver on 1, 2, 4, ... of the job's ranks. Timings need the nodes to themselves.
#SBATCH --job-name=residua-scaling
#SBATCH --ntasks=16
#SBATCH --time=01:00:00
#SBATCH --exclusive
# shellcheck source=jobs/batch.sh
source "${RESIDUA_HOME:-.}/jobs/batch.sh" || exit

srun "$RESIDUA" study scaling --output "${1:?give a result file}" --config "$RESIDUA_HOME/configs/scaling.toml" "${@:2}"

#!/bin/bash
# Usage: sbatch jobs/amortization.sbatch RESULT [GRAPH] [FLAG...]
# Measures after how many products each partition has paid for itself. Timings need the nodes to themselves.
#SBATCH --job-name=residua-amortization
#SBATCH --ntasks=16
#SBATCH --time=01:00:00
#SBATCH --exclusive
# shellcheck source=jobs/batch.sh
source "${RESIDUA_HOME:-.}/jobs/batch.sh" || exit

srun "$RESIDUA" study amortization --output "${1:?give a result file}" --config "$RESIDUA_HOME/configs/amortization.toml" "${@:2}"

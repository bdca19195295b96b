#!/bin/bash
# Usage: sbatch jobs/generate.sbatch GRAPH [FLAG...]
# Writes a random graph with a planted set.
#SBATCH --job-name=residua-generate
#SBATCH --ntasks=4
#SBATCH --time=01:00:00
# shellcheck source=jobs/batch.sh
source "${RESIDUA_HOME:-.}/jobs/batch.sh" || exit

srun "$RESIDUA" generate --output "${1:?give a name for the graph}" --config "$RESIDUA_HOME/configs/generate.toml" "${@:2}"

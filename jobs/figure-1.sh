#!/bin/bash
# Usage: figure-1.sh FOLDER [FLAG...]
# Redraws Figure 1 of Miller et al. as FOLDER/figure-1.html. The flags go to each panel's "study roc".
# LAUNCHER spreads the trials over ranks, as in LAUNCHER="mpirun -n 8". A run that was stopped goes on.
set -euo pipefail
# shellcheck source=jobs/site.sh
source "$(dirname "$0")/site.sh"
folder=${1:?name a folder for the figure and its results}
read -ra launcher <<<"${LAUNCHER:-}"

mkdir -p "$folder"
results=()
for panel in left centre right; do
  results+=("$folder/$panel.json")
  "${launcher[@]}" "$RESIDUA" study roc --config "$RESIDUA_HOME/configs/figure-1-$panel.toml" \
    --checkpoint "$folder/$panel.saved" -o "${results[-1]}" "${@:2}"
done
"$RESIDUA" report "${results[@]}" -o "$folder/figure-1.html"

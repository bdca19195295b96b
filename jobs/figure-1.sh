#!/bin/bash
# Usage: figure-1.sh FOLDER [FLAG...]
# Redraws Figure 1 of Miller et al. as FOLDER/figure-1.html. The flags go to each panel's "study roc".
# LAUNCHER spreads the trials over ranks, as in LAUNCHER="mpirun -n 8". A run that was stopped goes on.
set -euo pipefail
home=$(realpath "$(dirname "$0")/..")
residua=${RESIDUA:-$home/build/bin/residua}
folder=${1:?name a folder for the figure and its results}
read -ra launcher <<<"${LAUNCHER:-}"

mkdir -p "$folder"
results=()
for panel in left centre right; do
  results+=("$folder/$panel.json")
  "${launcher[@]}" "$residua" study roc --config "$home/configs/figure-1-$panel.toml" \
    --checkpoint "$folder/$panel.saved" -o "${results[-1]}" "${@:2}"
done
"$residua" report "${results[@]}" -o "$folder/figure-1.html"

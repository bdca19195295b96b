#!/bin/bash
# Usage: site_build.sh FOLDER [CMAKE_OPTION...]
# Builds the program in FOLDER with every optional library off, as any user may, and tries it on 1 and 2 ranks.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
folder=${1:?give a folder to build in}

cmake -S "$source" -B "$folder" -DCMAKE_DISABLE_FIND_PACKAGE_{LibArchive,EXPAT,fmt}=ON "${@:2}"
cmake --build "$folder" --target residua
cd "$folder"

# expect PATTERN COMMAND...: the command must print it.
expect() {
  "${@:2}" >printed 2>&1 || true
  grep --quiet --extended-regexp "$1" printed || { cat printed && echo "expected: $1" && exit 1; }
}

[[ $(readelf --dynamic bin/residua) != *lib@(archive|expat|fmt)* ]] || exit 1
bin/residua generate rmat --scale 12 --degree 10 --plant 12:0.9 -o graph.csv
gzip --keep --force graph.csv
mpirun -n 2 bin/residua import graph.csv.gz -o graph.h5
expect '"detected": ?true' bin/residua detect graph.csv --format json --report sets.html
expect '"detected": ?true' mpirun -n 2 bin/residua detect graph.h5 --partition hypergraph --format json
expect '"converged": ?true' mpirun -n 2 bin/residua eigs graph.h5 --format json
expect '#SBATCH' bin/residua plan graph.h5 --sbatch

xz --keep --force graph.csv
echo '<graphml><graph><edge source="a" target="b"/></graph></graphml>' >graph.graphml
expect '^residua: .*libarchive' bin/residua info graph.csv.xz
expect '^residua: .*[Ee]xpat' bin/residua info graph.graphml
echo "The build without optional libraries works."

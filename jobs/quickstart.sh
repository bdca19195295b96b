#!/bin/bash
# Installs what the program needs, builds build/bin/residua, and looks for a set planted in a random graph.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install-packages.sh build
jobs/build.sh residua

set -x
build/bin/residua generate rmat --scale 16 --plant 12:0.85 -o build/example.h5
build/bin/residua detect build/example.h5

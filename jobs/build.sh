#!/bin/bash
# Usage: build.sh TARGET [CMAKE_OPTION...]
# Configures build/ and builds one target there.
set -euo pipefail
cd "$(dirname "$0")/.."

# A build folder keeps the generator that it was made with.
[[ -f build/CMakeCache.txt ]] || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
cmake -S . -B build "${@:2}"
cmake --build build --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

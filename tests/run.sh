#!/bin/bash
# Installs what the tests need, builds everything and runs the tests. Arguments go to ctest.
# Tests on public graphs run if RESIDUA_DATA names their folder, and report themselves skipped otherwise.
set -euo pipefail
cd "$(dirname "$0")/.."

jobs/install-packages.sh build package test
jobs/build.sh all -DRESIDUA_BUILD_TESTS=ON
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"

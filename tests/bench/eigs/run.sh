#!/bin/bash
# Installs and builds the peers, and times residua beside them. Arguments go to compare.py; try --quick or --help.
set -euo pipefail
cd "$(dirname "$0")/../../.."

{
  jobs/install-packages.sh build test bench
  jobs/build.sh all -DRESIDUA_BUILD_BENCHMARKS=ON
} >&2
exec /usr/bin/python3 tests/bench/eigs/compare.py "$@"

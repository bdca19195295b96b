#!/bin/bash
# Usage: interruptions.sh kills|storage
# The tests of tests/cluster at length: 50 jobs killed at random, or 200 bytes flipped in each kind of stored file.
set -euo pipefail
cd "$(dirname "$0")/.."

export RESIDUA_TRIALS=${RESIDUA_TRIALS:-50} RESIDUA_FLIPS=${RESIDUA_FLIPS:-200} PYTHONPATH=$PWD/apps:$PWD/install
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
exec /usr/bin/python3 -B "cluster/test_${1:?give kills or storage}.py" --verbose

#!/bin/bash
# Usage: run.sh FOLDER [OPTION...]
# Builds the benchmark of the whole product and runs it; --help lists the options.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../../..")

"$root/jobs/install-packages.sh" build test >&2
for target in residua bench_library; do "$root/jobs/build.sh" "$target" -DRESIDUA_BUILD_TESTS=ON >&2; done
exec /usr/bin/python3 -B "$root/tests/bench/product/run.py" "$@"

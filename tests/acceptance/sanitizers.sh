#!/bin/bash
# Usage: sanitizers.sh FOLDER [CTEST_OPTION...]
# Builds everything in FOLDER with AddressSanitizer and UBSan, and runs the tests there.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
folder=${1:?give a folder to build in}

# Checks that call or trap compile several times as fast as those that report in place. A run that UBSan stops ends in
# SIGILL, with a stack trace. The instrumentation also makes GCC warn of things that are not there.
flags="-fsanitize=address,undefined -fsanitize-undefined-trap-on-error -fno-sanitize=vptr"
flags+=" --param=asan-instrumentation-with-call-threshold=0"
cmake -S "$source" -B "$folder" -G Ninja -DRESIDUA_BUILD_TESTS=ON -DRESIDUA_WARNINGS_ARE_ERRORS=OFF \
  -DRESIDUA_TEST_PATIENCE=10 -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS="$flags ${CXXFLAGS:--O1}"
cmake --build "$folder" --parallel "$(nproc)" -- -k 0

# Open MPI does not free all that it takes.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:handle_sigill=1
# These measure memory or link other programs against the library, which the sanitizers upset.
ctest --test-dir "$folder" --output-on-failure --parallel "$(nproc)" \
  --exclude-regex '^(sizing\.(memory|plan)|install\.installed)' "${@:2}"

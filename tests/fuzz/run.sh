#!/bin/bash
# Fuzzes the text readers under AddressSanitizer and UndefinedBehaviorSanitizer.
# Usage: tests/fuzz/run.sh [CPU_SECONDS [FAMILY...]]   Needs Debian's clang and libclang-rt-14-dev.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
families=("${@:2}")
[ ${#families[@]} -gt 0 ] || families=(lines documents)
build=build/fuzz

cmake -S . -B $build -DRESIDUA_BUILD_FUZZERS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -Wno-sign-conversion \
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all" >/dev/null
cmake --build $build -j "$(nproc)" --target fuzz_lines fuzz_documents

export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self
for family in "${families[@]}"; do
  # A seed goes in several times, with different last bytes, which choose the reader and its options.
  corpus=$build/corpus-$family
  mkdir -p "$corpus"
  for seed in "tests/fuzz/seeds/$family"/*; do
    for choice in 00 01 03 05 06 07 13 73 87; do
      { cat "$seed"; printf '%b' "\\x$choice\\0\\0\\0\\0"; } >"$corpus/$(basename "$seed")-$choice"
    done
  done
  # The entropic schedule and a search for leaks after an input each cost more than the parsers do.
  fuzzer=("$build/tests/fuzz/fuzz_$family" -max_len=1024 -entropic=0 -artifact_prefix="$build/")
  time (
    ulimit -S -t "$seconds"
    ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32 \
      "${fuzzer[@]}" -detect_leaks=0 -len_control=0 -print_final_stats=1 "$corpus"
  )
  # Leaks are looked for once, over all the inputs that were kept.
  "${fuzzer[@]}" -runs=0 "$corpus"
done

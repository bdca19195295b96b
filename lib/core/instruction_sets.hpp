#pragma once

// Highway compiles a file of kernels once for each instruction set. Those left out add build time but no
// speed, or have vectors whose size is unknown when compiling.
#ifndef HWY_DISABLED_TARGETS
#ifndef RESIDUA_NEEDLESS_TARGETS
#define RESIDUA_NEEDLESS_TARGETS 0  // A file may name more before it includes this one.
#endif
#define HWY_DISABLED_TARGETS                                                             \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | \
   RESIDUA_NEEDLESS_TARGETS)
#endif

// A loop over registers, which must be unrolled for them to stay out of memory.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RESIDUA_FOR_EACH(index, count) \
  _Pragma("GCC unroll 16") for (std::size_t index = 0; index < (count); ++index)
// NOLINTEND(bugprone-macro-parentheses)

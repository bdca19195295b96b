cmake_minimum_required(VERSION 3.20)
project(residua VERSION 0.1.0 DESCRIPTION "Finds what does not belong in a graph" LANGUAGES C CXX)

option(RESIDUA_BUILD_TESTS "Build the tests" OFF)
option(RESIDUA_BUILD_BENCHMARKS "Build the benchmarks and their peers" OFF)
option(RESIDUA_BUILD_FUZZERS "Build the fuzz targets; see tests/fuzz/run.sh" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Trilinos 13's headers do not compile as C++20.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The hot loops are vectorised by hand, so -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(.cmake/dependencies.cmake)
include(.cmake/layers.cmake)

# A layer may use only those above it.
add_subdirectory(lib/core)
add_subdirectory(lib/graph)
add_subdirectory(lib/io)
add_subdirectory(partition)
add_subdirectory(lib/linalg)
add_subdirectory(lib/model)
add_subdirectory(lib/subgraphs)
add_subdirectory(lib/pipeline)
add_subdirectory(lib/study)
add_subdirectory(lib/report)
add_subdirectory(apps)

if(RESIDUA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RESIDUA_BUILD_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
if(RESIDUA_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

add_executable(bench_import import_bench.cpp)
target_link_libraries(bench_import PRIVATE residua_io)
residua_warnings(bench_import)
add_subdirectory(eigs)

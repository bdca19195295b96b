add_executable(bench_library library.cpp)
target_link_libraries(bench_library PRIVATE residua::residua)
residua_warnings(bench_library)

residua_python_test(bench.cases test_cases.py)

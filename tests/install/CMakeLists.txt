# The test builds the example against an installation; this holds it to the project's warnings and lint.
add_executable(find_sets EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/docs/example/find_sets.cpp")
target_link_libraries(find_sets PRIVATE residua::residua)
residua_warnings(find_sets)

residua_python_test(install.installed test_installed.py)
residua_python_test(install.manual test_manual.py)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)

residua_test(sizing
  SOURCES
    ../io/files.cpp
    limits_test.cpp
    survey_test.cpp
    wide_ids_test.cpp
  LINK residua_pipeline HDF5::HDF5)

# The program itself, with its allocations counted. The symbols are those of allocate_pages and free_pages.
add_executable(residua_counted allocation_counter.cpp $<TARGET_OBJECTS:residua>)
add_dependencies(residua_counted residua)
target_link_libraries(residua_counted PRIVATE residua_report)
target_link_options(residua_counted PRIVATE
  LINKER:--as-needed,--wrap=_ZN7residua14allocate_pagesEm,--wrap=_ZN7residua10free_pagesEPvm)
set_target_properties(residua_counted PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
residua_warnings(residua_counted)

residua_python_test(sizing.memory test_memory.py)
residua_python_test(sizing.plan test_plan.py)

add_executable(acceptance_large_transfers EXCLUDE_FROM_ALL ../acceptance/large_transfers.cpp ../io/files.cpp)
target_link_libraries(acceptance_large_transfers PRIVATE test_support residua_io)
residua_warnings(acceptance_large_transfers)

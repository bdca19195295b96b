find_package(GTest REQUIRED)

add_library(test_support STATIC support/main.cpp support/small_graphs.cpp)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC residua_graph GTest::gtest GTest::gmock)
residua_warnings(test_support)

set(RESIDUA_TEST_PATIENCE 1 CACHE STRING "Multiplies the tests' time limits, for a build that runs slowly")
math(EXPR RESIDUA_TEST_SECONDS "300 * ${RESIDUA_TEST_PATIENCE}")

# Lets Open MPI start more ranks than cores, in containers too, and keeps idle ranks from spinning.
set(RESIDUA_TEST_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
  OMPI_MCA_btl=self,vader OPENBLAS_NUM_THREADS=1)

# residua_test(<name> SOURCES <file>... LINK <target>... [RANKS <count>...])
# Builds test_<name>, and runs it on each rank count (1 to 4 by default) as <name>.np<count>.
function(residua_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LINK;RANKS" ${ARGN})
  if(NOT TEST_RANKS)
    set(TEST_RANKS 1 2 3 4)
  endif()
  add_executable(test_${name} ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_support ${TEST_LINK})
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(test_${name} PRIVATE -O0)
  residua_warnings(test_${name})
  foreach(ranks IN LISTS TEST_RANKS)
    add_test(NAME ${name}.np${ranks}
      COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name}.np${ranks} PROPERTIES
      TIMEOUT ${RESIDUA_TEST_SECONDS} PROCESSORS ${ranks} ENVIRONMENT "${RESIDUA_TEST_ENVIRONMENT}")
  endforeach()
endfunction()

# Debian's Python packages belong to the system's interpreter, which may not be first on PATH.
find_program(RESIDUA_PYTHON python3 HINTS /usr/bin REQUIRED)

# residua_python_test(<name> <file>)
# Runs a unittest file. It finds the program in $RESIDUA and the launcher in $MPIEXEC.
function(residua_python_test name file)
  add_test(NAME ${name} COMMAND ${RESIDUA_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}" --verbose)
  set(environment ${RESIDUA_TEST_ENVIRONMENT}
    "RESIDUA=${PROJECT_BINARY_DIR}/bin/residua" "MPIEXEC=${MPIEXEC_EXECUTABLE}" "PATIENCE=${RESIDUA_TEST_PATIENCE}"
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/apps:${PROJECT_SOURCE_DIR}/tests/install")
  math(EXPR seconds "2 * ${RESIDUA_TEST_SECONDS}")
  set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds} ENVIRONMENT "${environment}")
endfunction()

residua_python_test(layers layers/test_layers.py)

add_subdirectory(core)
add_subdirectory(graph)
add_subdirectory(io)
add_subdirectory(partition)
add_subdirectory(linalg)
add_subdirectory(model)
add_subdirectory(subgraphs)
add_subdirectory(links)
add_subdirectory(nodes)
add_subdirectory(learning)
add_subdirectory(pipeline)
add_subdirectory(study)
add_subdirectory(report)
add_subdirectory(apps)
add_subdirectory(cluster)
add_subdirectory(sizing)
add_subdirectory(install)
add_subdirectory(acceptance)
# It needs no peers, and a test keeps it in step with the commands.
add_subdirectory(bench/product)

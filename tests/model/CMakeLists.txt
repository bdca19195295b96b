add_library(logistic_graphs STATIC logistic_graphs.cpp)
target_include_directories(logistic_graphs PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(logistic_graphs PUBLIC residua_model)
residua_warnings(logistic_graphs)

residua_test(model
  SOURCES
    expectation_test.cpp
    glm_test.cpp
    noise_test.cpp
    null_graphs_test.cpp
    window_test.cpp
  LINK dense_reference logistic_graphs)

# Long checks, built only on request.
foreach(check glm_coverage statistic_levels)
  add_executable(${check} EXCLUDE_FROM_ALL ../acceptance/${check}.cpp)
  target_link_libraries(${check} PRIVATE test_support logistic_graphs residua_subgraphs)
  residua_warnings(${check})
endforeach()

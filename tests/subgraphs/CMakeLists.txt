add_library(planted_trial STATIC planted_trial.cpp)
target_include_directories(planted_trial PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(planted_trial PUBLIC residua_subgraphs)
residua_warnings(planted_trial)

residua_test(subgraphs
  SOURCES
    baselines_test.cpp
    detect_test.cpp
    evidence_test.cpp
    seeds_test.cpp
  LINK planted_trial)

residua_test(statistics SOURCES statistic_test.cpp LINK dense_reference residua_subgraphs)

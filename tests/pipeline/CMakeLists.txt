residua_test(pipeline
  SOURCES
    pipeline_test.cpp
    time_test.cpp
  LINK residua_pipeline)

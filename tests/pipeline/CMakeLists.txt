residua_test(pipeline
  SOURCES
    checkpoint_test.cpp
    pipeline_test.cpp
    time_test.cpp
  LINK residua_pipeline)

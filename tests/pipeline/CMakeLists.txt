residua_test(pipeline
  SOURCES
    pipeline_test.cpp
  LINK residua_pipeline)

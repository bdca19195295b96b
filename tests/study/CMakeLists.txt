residua_test(study
  SOURCES
    speed_test.cpp
  LINK residua_study
  RANKS 1)

residua_test(roc SOURCES roc_test.cpp LINK residua_study)

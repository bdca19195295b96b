residua_test(study
  SOURCES
    speed_test.cpp
  LINK residua_study
  RANKS 1)

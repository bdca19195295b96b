# Six ranks make a grid that is neither square nor one column.
residua_test(partition
  SOURCES
    methods_test.cpp
    reuse_test.cpp
    traffic_test.cpp
  LINK residua_model
  RANKS 1 2 3 4 6)

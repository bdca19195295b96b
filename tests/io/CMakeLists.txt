residua_test(io
  SOURCES
    edge_list_test.cpp
    files.cpp
    formats_test.cpp
    misreads_test.cpp
    narrow_test.cpp
    spool_test.cpp
    store_test.cpp
  LINK residua_io)

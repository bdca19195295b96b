residua_test(report
  SOURCES
    document_test.cpp
    page_test.cpp
    row_streams_test.cpp
  LINK residua_report
  RANKS 1 3)

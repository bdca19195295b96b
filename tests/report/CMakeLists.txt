residua_test(report
  SOURCES
    document_test.cpp
    page_test.cpp
  LINK residua_report
  RANKS 1)

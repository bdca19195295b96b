residua_test(graph
  SOURCES
    graph_test.cpp
  LINK residua_graph)

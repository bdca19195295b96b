residua_test(graph
  SOURCES
    distinct_test.cpp
    generate_test.cpp
    graph_test.cpp
    id_index_test.cpp
    names_test.cpp
    snapshots_test.cpp
    neighbourhoods_test.cpp
    thanksgiving_test.cpp
  LINK residua_graph)

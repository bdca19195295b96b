residua_layer(graph
  SOURCES
    adjacency.cpp
    graph.cpp
    halo.cpp
    id_index.cpp
  USES core
  PRIVATE hwy::hwy_contrib)

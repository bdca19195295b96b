residua_layer(graph
  SOURCES
    adjacency.cpp
    generate.cpp
    generate_pairs.cpp
    generate_plant.cpp
    graph.cpp
    halo.cpp
    id_index.cpp
  USES core
  PRIVATE hwy::hwy_contrib)

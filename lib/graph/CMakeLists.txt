residua_layer(graph
  SOURCES
    adjacency.cpp
    attributes.cpp
    counts.cpp
    distinct.cpp
    fingerprint.cpp
    generate.cpp
    generate_categories.cpp
    generate_pairs.cpp
    generate_plant.cpp
    generate_thanksgiving.cpp
    graph.cpp
    halo.cpp
    id_index.cpp
    name_table.cpp
    neighbourhoods.cpp
    overlay.cpp
    row_spool.cpp
    send_home.cpp
    snapshots.cpp
    string_list.cpp
    survey.cpp
    time_grid.cpp
    vertex_names.cpp
  USES core
  PRIVATE hwy::hwy_contrib)

residua_layer(subgraphs
  SOURCES
    combinatorics.cpp
    detect.cpp
    evidence.cpp
    findings.cpp
    follow_leads.cpp
    greedy_order.cpp
    heavy_edges.cpp
    local_search.cpp
    null_model.cpp
    patch.cpp
    probe.cpp
    searched_graph.cpp
    set_totals.cpp
    spectral_pools.cpp
    weight_levels.cpp
  USES model)

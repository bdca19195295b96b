residua_layer(nodes
  SOURCES
    aggregator.cpp
    feature_matrix.cpp
    features.cpp
    methods.cpp
  USES subgraphs
  PRIVATE Eigen3::Eigen)

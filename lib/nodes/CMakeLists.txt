residua_trilinos(trilinos_blas teuchosnumerics teuchoscore)

residua_layer(nodes
  SOURCES
    aggregator.cpp
    feature_matrix.cpp
    features.cpp
    methods.cpp
    dense/rows.cpp
  USES subgraphs
  PRIVATE trilinos_blas Eigen3::Eigen)

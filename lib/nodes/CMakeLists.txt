residua_trilinos(trilinos_blas teuchosnumerics teuchoscore)

residua_layer(nodes
  SOURCES
    aggregator.cpp
    assessment.cpp
    feature_matrix.cpp
    features.cpp
    methods.cpp
    default/column_fits.cpp
    default/curve.cpp
    default/directions.cpp
    default/label_mismatch.cpp
    default/mismatch.cpp
    default/normal_scores.cpp
    default/outliers.cpp
    default/structure.cpp
    default/surprise.cpp
    default/surroundings.cpp
    dense/rows.cpp
  USES links subgraphs
  PRIVATE trilinos_blas Eigen3::Eigen)

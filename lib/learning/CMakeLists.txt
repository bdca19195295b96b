residua_layer(learning
  SOURCES
    logistic.cpp
    table.cpp
  USES links
  PRIVATE Eigen3::Eigen)

residua_layer(model
  SOURCES
    confusions.cpp
    corruption.cpp
    corruption_channel.cpp
    corruption_flips.cpp
    corruption_sampling.cpp
    corruption_similarity.cpp
    expectation.cpp
    feature_space.cpp
    filter.cpp
    fusion.cpp
    glm.cpp
    glm_design.cpp
    glm_regression.cpp
    groups.cpp
    models.cpp
    null_graphs.cpp
    own_past.cpp
    residual.cpp
    singular.cpp
    strain.cpp
    vertex_lottery.cpp
    window.cpp
  USES linalg
  PRIVATE hwy::hwy hwy::hwy_contrib Eigen3::Eigen)

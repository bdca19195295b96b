residua_layer(model
  SOURCES
    expectation.cpp
    filter.cpp
    groups.cpp
    models.cpp
    null_graphs.cpp
    own_past.cpp
    residual.cpp
    singular.cpp
    strain.cpp
    vertex_lottery.cpp
    window.cpp
    glm/glm.cpp
    glm/glm_design.cpp
    glm/glm_regression.cpp
    noise/confusions.cpp
    noise/corruption.cpp
    noise/corruption_channel.cpp
    noise/corruption_flips.cpp
    noise/corruption_sampling.cpp
    noise/corruption_similarity.cpp
    noise/feature_space.cpp
    noise/fusion.cpp
  USES linalg
  PRIVATE hwy::hwy hwy::hwy_contrib Eigen3::Eigen)

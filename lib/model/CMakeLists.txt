residua_layer(model
  SOURCES
    expectation.cpp
    groups.cpp
    models.cpp
    residual.cpp
  USES linalg)

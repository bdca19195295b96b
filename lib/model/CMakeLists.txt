residua_layer(model
  SOURCES
    expectation.cpp
    filter.cpp
    groups.cpp
    models.cpp
    own_past.cpp
    residual.cpp
    window.cpp
  USES linalg)

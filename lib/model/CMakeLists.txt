residua_layer(model
  SOURCES
    expectation.cpp
    residual.cpp
  USES linalg)

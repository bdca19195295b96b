residua_test(nodes SOURCES aggregator_test.cpp assessment_test.cpp features_test.cpp LINK residua_nodes)
residua_test(node_methods
  SOURCES detectors_test.cpp paican_test.cpp reproduce_test.cpp scene.cpp
  LINK residua_nodes)

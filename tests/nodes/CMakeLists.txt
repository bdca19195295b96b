residua_test(nodes SOURCES aggregator_test.cpp assessment_test.cpp features_test.cpp LINK residua_nodes)

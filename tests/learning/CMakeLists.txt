residua_test(learning SOURCES features_test.cpp logistic_test.cpp LINK dense_links residua_learning)

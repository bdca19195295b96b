residua_test(learning SOURCES classifiers_test.cpp features_test.cpp logistic_test.cpp LINK dense_links residua_learning)
residua_test(relational SOURCES joins_test.cpp markov_test.cpp LINK residua_learning)

residua_test(learning SOURCES logistic_test.cpp LINK residua_learning)

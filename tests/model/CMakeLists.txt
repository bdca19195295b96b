residua_test(model SOURCES expectation_test.cpp window_test.cpp LINK dense_reference)

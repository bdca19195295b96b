residua_test(core SOURCES core_test.cpp LINK residua_core)

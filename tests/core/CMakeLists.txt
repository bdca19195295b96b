residua_test(core SOURCES buffer_test.cpp core_test.cpp LINK residua_core)

find_package(LAPACK REQUIRED)
add_library(dense_links STATIC dense_methods.cpp dense_modifiers.cpp small_network.cpp)
target_link_libraries(dense_links PUBLIC test_support residua_links PRIVATE LAPACK::LAPACK)
residua_warnings(dense_links)

residua_test(links SOURCES hubs_test.cpp ranking_test.cpp scores_test.cpp LINK dense_links)

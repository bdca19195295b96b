find_package(LAPACK REQUIRED)
add_library(dense_reference STATIC ../support/dense_reference.cpp)
target_link_libraries(dense_reference PUBLIC test_support residua_model PRIVATE LAPACK::LAPACK)
residua_warnings(dense_reference)

residua_test(linalg SOURCES eigensolver_test.cpp product_test.cpp LINK dense_reference hwy::hwy)

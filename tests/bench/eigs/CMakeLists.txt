add_executable(bench_product product.cpp)
target_link_libraries(bench_product PRIVATE residua_model)
residua_warnings(bench_product)

# The peers get the best that the compiler can do for this machine.
function(residua_peer name)
  add_executable(peer_${name} ${name}_peer.cpp)
  target_link_libraries(peer_${name} PRIVATE residua_core ${ARGN})
  target_compile_options(peer_${name} PRIVATE -O3 -march=native)
  residua_warnings(peer_${name})
endfunction()

residua_header_library(spectra Spectra/SymEigsSolver.h)
residua_peer(spectra spectra Eigen3::Eigen)

find_package(LAPACK REQUIRED)
residua_trilinos(trilinos_stock anasazi anasazitpetra tpetra kokkoskernels teuchoskokkoscompat teuchosnumerics
  teuchoscomm teuchosparameterlist teuchoscore kokkoscontainers kokkoscore)
residua_peer(anasazi trilinos_stock LAPACK::LAPACK)

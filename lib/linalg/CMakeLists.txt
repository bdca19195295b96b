residua_trilinos(trilinos_solver anasazi tpetra teuchosnumerics teuchoscomm teuchosparameterlist teuchoscore kokkoscore)

residua_layer(linalg
  SOURCES
    basis.cpp
    chebyshev.cpp
    dense/adam.cpp
    dense/entrywise.cpp
    dense/perceptron.cpp
    dense/rows.cpp
    dense_pass.cpp
    dense_solve.cpp
    drift.cpp
    eigensolver.cpp
    filter_design.cpp
    footprint.cpp
    kernels.cpp
    krylov_iteration.cpp
    krylov_schur.cpp
    measurement.cpp
    orthonormalize.cpp
    solver_plan.cpp
    panel_operator.cpp
    probe.cpp
    row_transfer.cpp
    small_matrix.cpp
    sparse_matrix.cpp
    start_block.cpp
    tiles.cpp
  USES partition
  PRIVATE trilinos_solver hwy::hwy hwy::hwy_contrib Eigen3::Eigen)

residua_vectorise(dense/adam.cpp)

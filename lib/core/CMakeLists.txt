residua_layer(core
  SOURCES
    buffer.cpp
    communicator.cpp
    error.cpp
    exchange.cpp
    memory_limits.cpp
    node.cpp
    printable.cpp
    progress.cpp
    ranges.cpp
    resources.cpp
    scratch_file.cpp
    stop_signal.cpp
    team.cpp
  PUBLIC MPI::MPI_CXX fmt::fmt)

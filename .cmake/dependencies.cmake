# Libraries that several layers use. One that a single layer needs is found in that layer's folder.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(hwy REQUIRED)
# Eigen 5 will do, but turns down a request for 3.4.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Eigen 3.4 or later is needed, but ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
find_package(Boost 1.70 REQUIRED)

# residua_header_library(<target> <header>): a library that is used through its headers alone.
function(residua_header_library target header)
  string(MAKE_C_IDENTIFIER "${target}_INCLUDE_DIR" folder)
  find_path(${folder} "${header}" REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${${folder}}")
endfunction()

residua_header_library(residua::json nlohmann/json.hpp)

# fmt's headers are enough, but its compiled form saves seconds of compilation in every file that uses it.
find_package(fmt QUIET)
if(NOT TARGET fmt::fmt)
  residua_header_library(fmt::fmt fmt/core.h)
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
endif()
# From release 11 on, fmt::format and fmt::join are no longer in the headers that have them in release 9.
if(NOT fmt_FOUND OR fmt_VERSION VERSION_GREATER_EQUAL 11)
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "SHELL:-include fmt/ranges.h")
endif()

# Trilinos' own link line names every package it was built with, and loading them all slows each start.
find_package(Trilinos 13 REQUIRED COMPONENTS Tpetra Anasazi Zoltan2)
# residua_trilinos(<target> <library>...): an interface target for just these Trilinos libraries.
function(residua_trilinos target)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${Trilinos_INCLUDE_DIRS} ${Trilinos_TPL_INCLUDE_DIRS})
  # Distributions put a prefix on the libraries' names.
  list(JOIN ARGN "|" wanted)
  set(libraries ${Trilinos_LIBRARIES})
  list(FILTER libraries INCLUDE REGEX "(^|_|::)(${wanted}|all_libs)$")
  target_link_libraries(${target} INTERFACE ${libraries})
  target_link_options(${target} INTERFACE LINKER:--as-needed)
endfunction()

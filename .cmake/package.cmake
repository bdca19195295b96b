# The target `package` makes a Debian package of everything that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The residua project")
set(CPACK_PACKAGE_DESCRIPTION
  "residua ranks the vertex sets, links and vertices that a model of a graph does not explain.
It runs alone or on MPI ranks. The package holds the program and the C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# The libraries are read from the binaries. The rest is the launcher, and what building against the library takes.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, libopenblas0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libopenmpi-dev)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)

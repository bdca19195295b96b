# Another compiler, Eigen 5 or another project's flags bring warnings of their own, and they must not stop a user's build.
set(usual_tools OFF)
if(stands_alone AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 12"
   AND Eigen3_VERSION VERSION_LESS 5)
  set(usual_tools ON)
endif()
option(RESIDUA_WARNINGS_ARE_ERRORS "Stop at a warning; by default only with GCC 12 and Eigen 3" ${usual_tools})

# residua_warnings(<target>): the warnings that all of the project's own code is held to.
function(residua_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion $<$<BOOL:${RESIDUA_WARNINGS_ARE_ERRORS}>:-Werror>)
endfunction()

# residua_layer(<name> SOURCES <file>... [USES <layer>...] [PUBLIC <library>...] [PRIVATE <library>...])
# Defines the static library residua_<name>. Headers are included as "<layer>/<file>.hpp".
function(residua_layer name)
  cmake_parse_arguments(LAYER "" "" "SOURCES;USES;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM LAYER_USES PREPEND residua_)
  foreach(lower IN LISTS LAYER_USES)
    if(NOT TARGET ${lower})
      message(FATAL_ERROR "Layer ${name} uses ${lower}, which is not defined before it")
    endif()
  endforeach()
  add_library(residua_${name} STATIC ${LAYER_SOURCES})
  get_filename_component(parent "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
  target_include_directories(residua_${name} PUBLIC "$<BUILD_INTERFACE:${parent}>")
  target_link_libraries(residua_${name} PUBLIC ${LAYER_USES} ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
  # The same objects make the program and the shared library, and calls among them may still be inlined.
  set_target_properties(residua_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(residua_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
  residua_warnings(residua_${name})
  set_property(GLOBAL APPEND PROPERTY RESIDUA_LAYERS residua_${name})
endfunction()

# Gives the compiler leave to vectorise the plain loops in these files.
function(residua_vectorise)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;-fno-math-errno;-fno-trapping-math")
endfunction()

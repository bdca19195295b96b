# Another compiler has warnings of its own, which must not stop a user's build.
string(REGEX MATCH "^GNU 12" usual_compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
string(COMPARE NOTEQUAL "${usual_compiler}" "" usual_compiler)
option(RESIDUA_WARNINGS_ARE_ERRORS "Stop at a warning; by default only with GCC 12" ${usual_compiler})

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
  residua_warnings(residua_${name})
endfunction()

residua_header_library(residua::cli11 CLI/App.hpp)
residua_header_library(residua::toml toml++/toml.h)

add_executable(residua
  main.cpp
  commands.cpp
  corrupt.cpp
  detect.cpp
  eigs.cpp
  fuse.cpp
  generate.cpp
  import.cpp
  info.cpp
  link_settings.cpp
  links.cpp
  node_method_settings.cpp
  nodes.cpp
  links_learn.cpp
  partition.cpp
  plan.cpp
  relational_settings.cpp
  report.cpp
  study_links.cpp
  study_nodes.cpp
  study_roc.cpp
  study_speed.cpp
  frame/checkpoint_settings.cpp
  frame/command.cpp
  frame/common_settings.cpp
  frame/completion.cpp
  frame/config_file.cpp
  frame/flags.cpp
  frame/generator_settings.cpp
  frame/graph_settings.cpp
  frame/help.cpp
  frame/information.cpp
  frame/manual_page.cpp
  frame/model_settings.cpp
  frame/output.cpp
  frame/partition_settings.cpp
  frame/program.cpp
  frame/settings.cpp
  frame/time_settings.cpp)
target_include_directories(residua PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(residua PRIVATE residua_report residua::cli11 residua::toml)
# Every library that is loaded lengthens the start of every run.
target_link_options(residua PRIVATE LINKER:--as-needed)
# These parsers read a few lines, and optimising them would take much of the build.
set_source_files_properties(frame/config_file.cpp frame/flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(frame/checkpoint_settings.cpp frame/information.cpp
  PROPERTIES COMPILE_DEFINITIONS RESIDUA_VERSION="${PROJECT_VERSION}")
set_source_files_properties(plan.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_SOURCES="${PROJECT_SOURCE_DIR}")
set_target_properties(residua PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
residua_warnings(residua)

# Rewrites the reference page after a setting has changed.
add_custom_target(settings_page COMMAND residua --settings > "${PROJECT_SOURCE_DIR}/docs/settings.md")

add_custom_command(OUTPUT residua.1 COMMAND residua --man > residua.1 DEPENDS residua)
add_custom_target(manual_page ALL DEPENDS residua.1)

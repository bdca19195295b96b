# The style sheet becomes a string in the program.
file(READ html/page.css PAGE_STYLE)
configure_file(html/style.cpp.in style.cpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page.css)

set(page_sources
  page.cpp
  page_parts.cpp
  parse_json.cpp
  html/arrangement.cpp
  html/chart.cpp
  html/layout.cpp
  html/markup.cpp
  html/matrix.cpp
  html/nodes.cpp
  html/ruler.cpp
  pages/detection.cpp
  pages/run.cpp
  pages/sets.cpp
  pages/spectrum.cpp
  pages/speed.cpp
  pages/time_line.cpp)
# A page takes milliseconds to write, and optimising these further would only lengthen the build.
set_source_files_properties(${page_sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

residua_layer(report
  SOURCES
    csv.cpp
    document.cpp
    exhibits.cpp
    json.cpp
    row_streams.cpp
    run_record.cpp
    stored.cpp
    text.cpp
    results/learning_results.cpp
    results/link_paths.cpp
    results/link_results.cpp
    results/link_study_results.cpp
    results/model_results.cpp
    results/node_results.cpp
    results/node_study_results.cpp
    results/noise_results.cpp
    results/partition_results.cpp
    results/plan_results.cpp
    results/relational_results.cpp
    results/results.cpp
    results/roc_results.cpp
    results/sketch_results.cpp
    results/speed_results.cpp
    results/time_results.cpp
    ${page_sources}
    "${CMAKE_CURRENT_BINARY_DIR}/style.cpp"
  USES study
  PRIVATE residua::json)

set_source_files_properties(run_record.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_VERSION="${PROJECT_VERSION}")

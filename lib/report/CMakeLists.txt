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
    learning_results.cpp
    link_paths.cpp
    link_results.cpp
    link_study_results.cpp
    model_results.cpp
    node_results.cpp
    node_study_results.cpp
    noise_results.cpp
    partition_results.cpp
    plan_results.cpp
    relational_results.cpp
    results.cpp
    roc_results.cpp
    row_streams.cpp
    run_record.cpp
    sketch_results.cpp
    speed_results.cpp
    stored.cpp
    text.cpp
    time_results.cpp
    ${page_sources}
    "${CMAKE_CURRENT_BINARY_DIR}/style.cpp"
  USES study
  PRIVATE residua::json)

set_source_files_properties(run_record.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_VERSION="${PROJECT_VERSION}")

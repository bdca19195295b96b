residua_header_library(nlohmann_json nlohmann/json.hpp)

residua_layer(report
  SOURCES
    csv.cpp
    document.cpp
    json.cpp
    model_results.cpp
    results.cpp
    text.cpp
    time_results.cpp
  USES pipeline
  PRIVATE nlohmann_json)

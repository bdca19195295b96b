residua_layer(report
  SOURCES
    csv.cpp
    document.cpp
    exhibits.cpp
    json.cpp
    model_results.cpp
    partition_results.cpp
    results.cpp
    speed_results.cpp
    text.cpp
    time_results.cpp
  USES study
  PRIVATE nlohmann_json)

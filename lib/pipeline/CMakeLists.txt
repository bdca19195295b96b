residua_layer(pipeline
  SOURCES
    detect.cpp
    eigs.cpp
    graph_files.cpp
    input.cpp
    job.cpp
    layout.cpp
  USES io model subgraphs)

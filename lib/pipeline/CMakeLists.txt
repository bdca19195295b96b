residua_layer(pipeline
  SOURCES
    detect.cpp
    eigs.cpp
    fitting.cpp
    follow_up.cpp
    graph_files.cpp
    input.cpp
    job.cpp
    layout.cpp
    set_tracker.cpp
    statistics.cpp
    time_jobs.cpp
    time_loop.cpp
    time_settings.cpp
    time_state.cpp
    warm_start.cpp
  USES io model subgraphs)

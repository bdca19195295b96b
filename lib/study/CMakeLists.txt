residua_layer(study
  SOURCES
    amortization.cpp
    interval.cpp
    link_study.cpp
    machine.cpp
    node_labels.cpp
    node_study.cpp
    node_trial.cpp
    product_timer.cpp
    ranges.cpp
    roc.cpp
    roc_background.cpp
    roc_curve.cpp
    roc_experiments.cpp
    roc_plan.cpp
    roc_scene.cpp
    roc_trial.cpp
    scaling.cpp
    scaling_files.cpp
    study_graph.cpp
    trial_pool.cpp
  USES pipeline
  PRIVATE Boost::headers residua::json)

# These run once for each figure, and optimising their libraries' templates would only lengthen the build.
set_source_files_properties(interval.cpp scaling_files.cpp PROPERTIES COMPILE_OPTIONS -O0)

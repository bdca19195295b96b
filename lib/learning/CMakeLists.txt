residua_layer(learning
  SOURCES
    attribute_features.cpp
    classifier.cpp
    graph_features.cpp
    learned_scorer.cpp
    logistic.cpp
    markov/field.cpp
    markov/model.cpp
    markov/templates.cpp
    markov/training.cpp
    model.cpp
    sampling.cpp
    search/database.cpp
    search/join_features.cpp
    search/joins.cpp
    search/pair_batch.cpp
    search/relation.cpp
    search/search.cpp
    search/stepwise.cpp
    search/tables.cpp
    table.cpp
    training.cpp
    validation.cpp
  USES links
  PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
set_source_files_properties(classifier.cpp PROPERTIES COMPILE_DEFINITIONS RESIDUA_LIBDIR="${CMAKE_INSTALL_LIBDIR}")

# OpenCV is optional, and goes into a module that only its classifiers load. Debian ships OpenCV's CMake files with
# all of its modules, so the two that are needed are found by hand.
find_path(OPENCV_INCLUDE_DIR opencv2/ml.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_ML_LIBRARY opencv_ml)
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY AND OPENCV_ML_LIBRARY AND NOT CMAKE_DISABLE_FIND_PACKAGE_OpenCV)
  add_library(residua_classifiers MODULE opencv/classifiers.cpp)
  target_include_directories(residua_classifiers PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_include_directories(residua_classifiers SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(residua_classifiers PRIVATE "${OPENCV_ML_LIBRARY}" "${OPENCV_CORE_LIBRARY}")
  set_target_properties(residua_classifiers PROPERTIES
    PREFIX "" OUTPUT_NAME classifiers INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/residua")
  residua_warnings(residua_classifiers)
  add_dependencies(residua_learning residua_classifiers)
  install(TARGETS residua_classifiers DESTINATION "${CMAKE_INSTALL_LIBDIR}/residua")
else()
  message(STATUS "OpenCV's ml module was not found: links learn will have logistic regression alone")
endif()

residua_layer(nodes
  SOURCES
    aggregator.cpp
    assessment.cpp
    feature_matrix.cpp
    features.cpp
    methods.cpp
    default/column_fits.cpp
    default/curve.cpp
    default/directions.cpp
    default/label_mismatch.cpp
    default/mismatch.cpp
    default/normal_scores.cpp
    default/outliers.cpp
    default/stray_edges.cpp
    default/structure.cpp
    default/surprise.cpp
    default/surroundings.cpp
    default/tail.cpp
    detectors/energy_model.cpp
    detectors/heat_kernel.cpp
    detectors/madan.cpp
    detectors/meg.cpp
    detectors/one_class_svm.cpp
    detectors/paican.cpp
    detectors/partial_anomalies.cpp
    detectors/points.cpp
    detectors/spectral_clusters.cpp
    detectors/svm_dual.cpp
    reproduce/graph_network.cpp
    reproduce/hide.cpp
    reproduce/mask.cpp
    reproduce/trainer.cpp
    reproduce/training.cpp
  USES links subgraphs
  PRIVATE Eigen3::Eigen)

residua_vectorise(detectors/heat_kernel.cpp detectors/meg.cpp detectors/svm_dual.cpp)

residua_layer(learning
  SOURCES
    attribute_features.cpp
    classifier.cpp
    classifiers/forests.cpp
    classifiers/kernels.cpp
    classifiers/naive_bayes.cpp
    classifiers/neighbours.cpp
    classifiers/perceptron.cpp
    classifiers/tree.cpp
    graph_features.cpp
    graph_views.cpp
    learned_scorer.cpp
    logistic.cpp
    markov/field.cpp
    markov/model.cpp
    markov/stage.cpp
    markov/templates.cpp
    markov/training.cpp
    markov/unrolled.cpp
    model.cpp
    sampling.cpp
    search/database.cpp
    search/join_features.cpp
    search/joins.cpp
    search/pair_batch.cpp
    search/relation.cpp
    search/residuals.cpp
    search/search.cpp
    search/stepwise.cpp
    search/tables.cpp
    shared_weights.cpp
    table.cpp
    training.cpp
    validation.cpp
  USES links
  PRIVATE hwy::hwy hwy::hwy_contrib Eigen3::Eigen)

residua_vectorise(classifier.cpp classifiers/kernels.cpp classifiers/neighbours.cpp classifiers/perceptron.cpp
  classifiers/tree.cpp logistic.cpp markov/field.cpp)

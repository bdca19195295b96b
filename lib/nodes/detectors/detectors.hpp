#pragma once

#include "nodes/methods.hpp"

// The four detectors that Corsini et al. compare, as `Detector`s. Each sees the features, augmented by any
// reproduction as `Options::augmentation` says. docs/node-methods.md has their definitions.
namespace residua::nodes {

/// A one-class SVM with a Gaussian kernel, fitted to a sample. It ignores the graph.
Buffer<double> one_class_svm(const Problem& problem, const Matrix* reproduction);

/// An energy that is learned against a maximum-entropy generator. It ignores the graph.
Buffer<double> meg(const Problem& problem, const Matrix* reproduction);

/// How much of a vertex's heat stays together, when edges conduct as well as their ends are alike.
Buffer<double> madan(const Problem& problem, const Matrix* reproduction);

/// The log odds that a vertex's edges or features do not follow a block model of both.
Buffer<double> paican(const Problem& problem, const Matrix* reproduction);

}  // namespace residua::nodes

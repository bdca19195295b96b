#pragma once

#include <cstdint>
#include <string>

#include "core/progress.hpp"

namespace residua::nodes {

/// HideGNN and MaskGNN.
struct NetworkOptions {
  std::uint32_t hidden = 32;
  std::uint32_t epochs = 200;  ///< At most; the held-out loss may stop the training sooner.
  double rate = 0.01;
  /// Whether a vertex's own features have weights apart from its neighbours'. They then explain each other,
  /// and features that do not fit the neighbours are reproduced well.
  bool own_weights = false;
  /// Above 1, a vertex is predicted by networks that were trained without the values predicted.
  std::uint32_t folds = 1;
  /// A larger graph trains on neighbourhoods with about so many vertices. 0 takes 1,024 for each column, but
  /// from 2^15 to 2^17.
  std::uint64_t sample = 0;
  std::uint32_t networks = 32;  ///< The most that Hide trains for a fold.
  std::uint32_t masks = 7;      ///< Mask blanks one entry in so many; at least 2.
};

/// What a detector sees of the features X and their reproduction R.
enum class Augmentation {
  residual,  ///< X - R
  join,      ///< X and R side by side.
  both,      ///< All three.
};

enum class MegScore { energy, gradient };

/// The same on every rank.
struct Options {
  std::string detector = "default";  ///< One of `detector_names()`.
  std::string reproduce = "none";    ///< One of `reproducer_names()`.
  std::uint64_t seed = 1;
  Progress progress;

  NetworkOptions network;
  Augmentation augmentation = Augmentation::residual;
  double nu = 0.5;  ///< The share of the vertices outside the one-class SVM's boundary.
  std::uint32_t meg_steps = 400;
  double meg_rate = 0.001;
  MegScore meg_score = MegScore::gradient;
  double bandwidth = 0;        ///< MADAN's, on columns of range 1. 0 follows the lengths of the edges.
  double diffusion = 1;        ///< MADAN's time, in units of one over the mean strength.
  std::uint32_t probes = 0;    ///< MADAN's. 0 is exact up to 2048 vertices, and takes 256 beyond.
  std::uint32_t clusters = 2;  ///< PAICAN's.
};

}  // namespace residua::nodes

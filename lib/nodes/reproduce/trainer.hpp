#pragma once

#include <memory>

#include "nodes/reproduce/training.hpp"

namespace residua::nodes {

/// Trains networks for one graph. If that has more than `NetworkOptions::sample` vertices, the losses are
/// those of random vertices, and an epoch works on their neighbourhoods alone. All is collective.
class Trainer {
 public:
  Trainer(const Problem& problem, Messages& messages);
  ~Trainer();

  /// A network for the whole graph, trained as by `train` on exercises of the whole graph. Drawing one is
  /// then dear beside an epoch on a sample, so it serves for several.
  GraphNetwork fit(std::string_view phase, std::uint32_t fold, RandomKey key, const Exercise& check,
                   const Draw& draw = {});

 private:
  struct Neighbourhoods;

  const Problem& problem_;
  Messages& messages_;
  std::unique_ptr<Neighbourhoods> sample_;
};

}  // namespace residua::nodes

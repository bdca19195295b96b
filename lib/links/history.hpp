#pragma once

#include <cstddef>

#include "links/scorer.hpp"

namespace residua::links {

/// The rows for which `keep(row)` holds, without declared vertices.
template <class Keep>
EdgeList select_rows(const EdgeList& rows, const Keep& keep) {
  EdgeList kept;
  kept.weighted = rows.weighted;
  kept.timed = rows.timed;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!keep(row)) continue;
    kept.source.push_back(rows.source[row]);
    kept.target.push_back(rows.target[row]);
    if (rows.weighted) kept.weight.push_back(rows.weight[row]);
    if (rows.timed) kept.time.push_back(rows.time[row]);
  }
  return kept;
}

/// Collective. The graph summary, in which each row weighs (1 - decay) decay^age, or 1 at a decay of 1.
SharedNetwork decayed(const Evidence& evidence, double decay);

/// Collective. The evidence as it stood so many steps earlier.
Evidence rewound(const Evidence& evidence, std::size_t steps);

/// The relative change from the second scorer to the first; undefined where the second relates nothing.
std::unique_ptr<Scorer> relative_change(std::unique_ptr<Scorer> now, std::unique_ptr<Scorer> before);

}  // namespace residua::links

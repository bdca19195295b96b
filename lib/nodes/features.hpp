#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/graph.hpp"

namespace residua::nodes {

enum class FeatureKind {
  number,
  flag,      ///< Numbers with just two values, such as whether a text has a word.
  category,  ///< Text, or numbers that were declared to be codes.
};

/// An attribute that varies. All but `values` is the same on every rank.
struct Feature {
  std::string name;
  FeatureKind kind = FeatureKind::number;
  /// By owned vertex: finite, or NaN where missing. A category's value is an index into `labels`.
  Buffer<double> values;
  bool is_date = false;     ///< Whether its numbers are seconds since 1970, to be shown as dates.
  std::uint64_t known = 0;  ///< How many vertices have a value.
  double least = 0;
  double greatest = 0;
  std::vector<std::string> labels;    ///< Of a category, commonest first.
  std::vector<std::uint64_t> counts;  ///< How many vertices have each label.
};

struct Features {
  std::vector<Feature> columns;
  std::vector<std::string> constant;     ///< Attributes left out because they have at most one value.
  std::vector<std::string> identifiers;  ///< Text left out because it hardly repeats, as names do not.
};

/// The same on every rank. Columns are named as `VertexAttributes::find_column` takes them.
struct FeatureOptions {
  std::vector<std::string> only;        ///< The columns to use; all if empty.
  std::vector<std::string> ignored;     ///< Columns not to use.
  std::vector<std::string> categories;  ///< Columns of numbers that are codes.
};

/// Collective. Frees each column of the table as it goes. Infinite numbers count as missing.
Features make_features(const Graph& graph, VertexAttributes attributes, const FeatureOptions& options = {});

}  // namespace residua::nodes

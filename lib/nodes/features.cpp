#include "nodes/features.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/homes.hpp"
#include "core/merging.hpp"
#include "graph/vertex_names.hpp"

namespace residua::nodes {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::vector<bool> named_columns(const VertexAttributes& attributes, const std::vector<std::string>& names) {
  std::vector<bool> named(attributes.columns.size());
  for (const std::string& name : names) named[attributes.find_column(name)] = true;
  return named;
}

/// Collective. Whether over half the values are first of their kind. It gathers no labels.
bool identifies_rows(const Communicator& comm, const StringList& texts) {
  Buffer<std::uint64_t> hashes;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (!texts[row].empty()) hashes.push_back(hash_name(texts[row]));
  }
  const auto known = comm.sum<std::uint64_t>(hashes.size());
  const auto keep_distinct = [&] { sort_distinct(hashes); };
  keep_distinct();
  hashes = route_home(comm, hashes.size(), [&](std::size_t item) { return hashes[item]; }).send(hashes);
  keep_distinct();
  const auto distinct = comm.sum<std::uint64_t>(hashes.size());
  return distinct > Categories::kMostLabels || (distinct > 2 && 2 * distinct > known);
}

Feature category_feature(const Communicator& comm, Categories categories) {
  std::vector<std::uint64_t> counts(categories.labels.size());
  for (const std::uint32_t code : categories.codes) {
    if (code != Categories::kMissing) ++counts[code];
  }
  comm.sum_each(counts);
  std::vector<std::size_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return counts[a] > counts[b]; });
  Feature feature;
  feature.kind = FeatureKind::category;
  std::vector<double> places(counts.size());
  for (const std::size_t code : order) {
    feature.greatest = places[code] = static_cast<double>(feature.labels.size());
    feature.labels.push_back(std::move(categories.labels[code]));
    feature.counts.push_back(counts[code]);
    feature.known += counts[code];
  }
  feature.values.reserve(categories.codes.size());
  for (const std::uint32_t code : categories.codes)
    feature.values.push_back(code == Categories::kMissing ? std::nan("") : places[code]);
  return feature;
}

Feature number_feature(const Communicator& comm, Buffer<double> values) {
  Feature feature;
  double least = kInfinity;
  double greatest = -kInfinity;
  for (double& value : values) {
    if (!std::isfinite(value)) {
      value = std::nan("");
      continue;
    }
    ++feature.known;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  feature.known = comm.sum(feature.known);
  if (feature.known == 0) return feature;
  feature.least = comm.min(least);
  feature.greatest = comm.max(greatest);
  const auto is_between = [&](double value) { return value > feature.least && value < feature.greatest; };
  if (!comm.any(std::any_of(values.begin(), values.end(), is_between))) feature.kind = FeatureKind::flag;
  feature.values = std::move(values);
  return feature;
}

}  // namespace

Features make_features(const Graph& graph, VertexAttributes attributes, const FeatureOptions& options) {
  const std::vector<bool> chosen = named_columns(attributes, options.only);
  const std::vector<bool> ignored = named_columns(attributes, options.ignored);
  const std::vector<bool> coded = named_columns(attributes, options.categories);
  Features features;
  for (std::size_t index = 0; index < attributes.columns.size(); ++index) {
    AttributeColumn& column = attributes.columns[index];
    if (ignored[index] || !(options.only.empty() || chosen[index])) continue;
    if (!column.numeric && !coded[index] && identifies_rows(graph.comm, column.texts)) {
      features.identifiers.push_back(column.name);
      continue;
    }
    Feature feature = column.numeric && !coded[index]
                          ? number_feature(graph.comm, numbers_by_vertex(graph, attributes, index))
                          : category_feature(graph.comm, categories_by_vertex(graph, attributes, index));
    feature.name = std::exchange(column, {}).name;
    if (feature.least < feature.greatest) {
      features.columns.push_back(std::move(feature));
    } else {
      features.constant.push_back(feature.name);
    }
  }
  return features;
}

}  // namespace residua::nodes

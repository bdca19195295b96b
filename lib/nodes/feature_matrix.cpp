#include "nodes/feature_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace residua::nodes {
namespace {

std::size_t width_of(const Feature& feature) {
  if (feature.kind != FeatureKind::category || feature.labels.size() == 2) return 1;
  return std::min(feature.labels.size(), FeatureMatrix::kMostCategoryColumns);
}

/// Collective. Turns values between 0 and 1, of which `known` are not NaN, into z-scores.
MatrixColumn standardize(const Communicator& comm, Buffer<double>& values, std::uint64_t known) {
  const auto average = [&](const auto& term) {
    double sum = 0;
    for (const double value : values) sum += std::isnan(value) ? 0 : term(value);
    return comm.sum(sum) / static_cast<double>(known);
  };
  MatrixColumn column;
  column.mean = average([](double value) { return value; });
  column.deviation =
      std::sqrt(average([&](double value) { return (value - column.mean) * (value - column.mean); }));
  for (double& value : values) value = (value - column.mean) / column.deviation;
  return column;
}

/// Collective. Sets `values` to the z-scores of one of a feature's columns.
MatrixColumn encode(const Communicator& comm, const Feature& feature, std::size_t part,
                    Buffer<double>& values) {
  values = feature.values;
  const std::size_t width = width_of(feature);
  if (width > 1) {
    for (double& value : values) {
      if (!std::isnan(value)) value = std::min(static_cast<std::size_t>(value), width - 1) == part ? 1 : 0;
    }
    return standardize(comm, values, feature.known);
  }
  // A power of two scales exactly, and keeps the range finite.
  const int exponent = std::ilogb(std::max(-feature.least, feature.greatest));
  const double least = std::ldexp(feature.least, -exponent);
  const double range = std::ldexp(feature.greatest, -exponent) - least;
  for (double& value : values) value = (std::ldexp(value, -exponent) - least) / range;
  MatrixColumn column = standardize(comm, values, feature.known);
  column.mean = std::ldexp(least + range * column.mean, exponent);
  column.deviation = std::ldexp(range * column.deviation, exponent);
  return column;
}

}  // namespace

FeatureMatrix feature_matrix(const Graph& graph, const Features& features) {
  const auto vertices = graph.comm.sum<std::uint64_t>(graph.owned());
  std::size_t width = 0;
  bool complete = true;
  for (const Feature& feature : features.columns) {
    width += width_of(feature);
    complete = complete && feature.known == vertices;
  }
  FeatureMatrix matrix{{}, Matrix(graph.owned(), width), {graph.owned(), complete ? 0 : width}};
  Buffer<double> values;
  for (std::size_t index = 0; index < features.columns.size(); ++index) {
    const Feature& feature = features.columns[index];
    for (std::size_t part = 0; part < width_of(feature); ++part) {
      const std::size_t place = matrix.columns.size();
      MatrixColumn& column = matrix.columns.emplace_back(encode(graph.comm, feature, part, values));
      column.feature = index;
      column.binary = feature.kind != FeatureKind::number;
      for (std::size_t row = 0; row < values.size(); ++row) {
        const bool missing = std::isnan(values[row]);
        matrix.values.row(row)[place] = missing ? 0 : static_cast<float>(values[row]);
        if (!complete) matrix.missing.row(row)[place] = missing ? 1 : 0;
      }
    }
  }
  return matrix;
}

}  // namespace residua::nodes

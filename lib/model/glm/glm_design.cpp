#include "model/glm/glm_design.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "model/edge_weights.hpp"

namespace residua {
namespace {

/// An attribute as a few named values, with a code for each row.
struct Levels {
  std::vector<std::string> names;
  Buffer<std::uint32_t> codes;
};

/// Keeps the values at these ascending places.
template <class T>
void keep(Buffer<T>& values, const Buffer<LocalId>& places) {
  if (places.size() == values.size()) return;
  for (std::size_t row = 0; row < places.size(); ++row) values[row] = values[places[row]];
  values.resize(places.size());
}

/// Collective. Brings the values into [-1, 1] about their mean, so that their unit cannot upset the fit.
Term standardize(const Communicator& comm, const std::string& name, Buffer<double>& values) {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  std::uint64_t known = 0;
  double sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    sum += value;
    ++known;
  }
  known = comm.sum(known);
  const double mean = known > 0 ? comm.sum(sum) / static_cast<double>(known) : 0;
  require_input(
      std::isfinite(mean),
      "attribute \"" + name + "\" has values too large to add up; leave those empty or rescale them");
  const double range = comm.max(highest) - comm.min(lowest);
  const double shrink = range > 0 ? 1 / range : 0;
  for (double& value : values) value = std::isnan(value) ? 0 : (value - mean) * shrink;
  return {name, mean, range > 0 ? range : 1};
}

Levels known_or_missing(const std::string& name, const Buffer<double>& values) {
  Levels levels{{name + " (known)", name + " (missing)"}, Buffer<std::uint32_t>(values.size())};
  for (std::size_t row = 0; row < values.size(); ++row) levels.codes[row] = std::isnan(values[row]) ? 1 : 0;
  return levels;
}

Levels levels_of(const std::string& name, Categories categories) {
  Levels levels{{}, std::move(categories.codes)};
  for (const std::string& label : categories.labels) levels.names.push_back((name + "=").append(label));
  std::replace(levels.codes.begin(), levels.codes.end(), Categories::kMissing,
               narrow<std::uint32_t>(levels.names.size()));
  levels.names.push_back(name + " (missing)");
  return levels;
}

/// Collective. The first level with edges is the reference. The coefficient of one without would be minus
/// infinity, so its rows are marked as not `fitted`.
void add_indicators(const Communicator& comm, Levels levels, Design& design, std::vector<bool>& fitted) {
  std::vector<double> sizes(levels.names.size());
  std::vector<double> volumes(levels.names.size());
  for (std::size_t row = 0; row < levels.codes.size(); ++row) {
    sizes[levels.codes[row]] += 1;
    volumes[levels.codes[row]] += design.strength[row];
  }
  comm.sum_each(sizes);
  comm.sum_each(volumes);
  std::vector<std::uint32_t> term_of(sizes.size(), Design::kNoTerm);
  double reference = 0;
  for (std::size_t level = 0; level < sizes.size(); ++level) {
    if (volumes[level] == 0) {
      if (sizes[level] > 0) design.edgeless.push_back(levels.names[level]);
    } else if (reference == 0) {
      reference = volumes[level] / sizes[level];
    } else {
      term_of[level] = narrow<std::uint32_t>(design.terms.size());
      design.terms.push_back(
          {levels.names[level], 0, 1, std::log(volumes[level] / sizes[level] / reference)});
    }
  }
  for (std::size_t row = 0; row < levels.codes.size(); ++row) {
    if (volumes[levels.codes[row]] == 0) fitted[row] = false;
    levels.codes[row] = term_of[levels.codes[row]];
  }
  design.indicators.push_back(std::move(levels.codes));
}

void keep_rows(Design& design, const std::vector<bool>& fitted) {
  if (std::find(fitted.begin(), fitted.end(), false) == fitted.end()) return;
  Buffer<LocalId> rows;
  for (LocalId row = 0; row < fitted.size(); ++row) {
    if (fitted[row]) rows.push_back(row);
  }
  keep(design.vertices, rows);
  keep(design.strength, rows);
  keep(design.group, rows);
  for (Buffer<double>& column : design.numbers) keep(column, rows);
  for (Buffer<std::uint32_t>& column : design.indicators) keep(column, rows);
}

/// Collective. The rows of one role, with no terms yet.
Design rows_of_role(const Graph& graph, const Groups& groups, bool targets) {
  const double unit = edge_weights(graph).mean;
  Design design;
  design.groups = groups.per_role;
  design.vertices.reserve(graph.owned());
  design.strength.reserve(graph.owned());
  design.group.reserve(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (is_target(graph.ids[vertex]) != targets) continue;
    design.vertices.push_back(vertex);
    design.strength.push_back(graph.strength(vertex) / unit);
    design.group.push_back(groups.of[vertex] % groups.per_role);
  }
  return design;
}

}  // namespace

Design build_design(const Graph& graph, const VertexAttributes& attributes,
                    const std::vector<std::size_t>& columns, const Groups& groups, bool targets) {
  Design design = rows_of_role(graph, groups, targets);
  std::vector<Levels> discrete;
  for (const std::size_t column : columns) {
    const std::string& name = attributes.columns[column].name;
    if (!attributes.columns[column].numeric) {
      discrete.push_back(levels_of(name, categories_by_vertex(graph, attributes, column)));
      keep(discrete.back().codes, design.vertices);
      continue;
    }
    Buffer<double>& values = design.numbers.emplace_back(numbers_by_vertex(graph, attributes, column));
    keep(values, design.vertices);
    if (graph.comm.any(
            std::any_of(values.begin(), values.end(), [](double value) { return std::isnan(value); }))) {
      discrete.push_back(known_or_missing(name, values));
    }
    design.terms.push_back(standardize(graph.comm, name, values));
  }

  std::vector<bool> fitted(design.vertices.size(), true);
  for (Levels& levels : discrete) add_indicators(graph.comm, std::move(levels), design, fitted);
  const std::size_t most_terms = std::min(Design::kMostTerms, Design::kMostCells / design.groups);
  require_input(design.terms.size() <= most_terms,
                "--covariates makes " + std::to_string(design.terms.size()) + " terms, and at most " +
                    std::to_string(most_terms) +
                    " can be fitted; give the column with most values as --category");
  keep_rows(design, fitted);
  return design;
}

}  // namespace residua

#include "graph/attributes.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/error.hpp"
#include "core/homes.hpp"
#include "core/merging.hpp"
#include "graph/vertex_names.hpp"

namespace residua {
namespace {

/// Calls `visit(vertex, row)` for each owned vertex that has a row.
template <class Visit>
void for_each_row(const Graph& graph, const VertexAttributes& attributes, const Visit& visit) {
  const Buffer<VertexId>& ids = attributes.ids;
  std::size_t row = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = without_role(graph.ids[vertex]);
    // Ids ascend on both sides, but start again with each role.
    if (row > 0 && ids[row - 1] >= id) row = 0;
    while (row < ids.size() && ids[row] < id) ++row;
    if (row < ids.size() && ids[row] == id) visit(vertex, row);
  }
}

/// Collective. The distinct labels of all ranks. They meet at a rank chosen by hash first, so that no rank
/// receives a label once from every other.
std::vector<std::string> distinct_labels(const Communicator& comm, const StringList& mine,
                                         const std::string& column) {
  const Router router =
      route_home(comm, mine.size(), [&](std::size_t item) { return hash_name(mine[item]); });
  std::vector<std::string> labels = send_strings(comm, router, mine).strings();
  sort_distinct(labels);
  if (comm.sum<std::uint64_t>(labels.size()) > Categories::kMostLabels) {
    throw SharedError(ExitCode::bad_input,
                      fmt::format("attribute \"{}\" has more than {} categories; choose a coarser one",
                                  column, Categories::kMostLabels));
  }
  return gather_strings(comm, StringList::of(labels)).strings();
}

void sort_as_numbers(std::vector<std::string>& labels) {
  std::vector<std::pair<double, std::string>> numbered;
  for (std::string& label : labels) {
    double number = 0;
    std::from_chars(label.data(), label.data() + label.size(), number);
    numbered.emplace_back(number, std::move(label));
  }
  std::sort(numbered.begin(), numbered.end());
  for (std::size_t code = 0; code < labels.size(); ++code) labels[code] = std::move(numbered[code].second);
}

}  // namespace

std::string AttributeColumn::text(std::size_t row) const {
  if (!numeric) return std::string(texts[row]);
  // Adding zero turns -0 into 0.
  return std::isnan(numbers[row]) ? "" : fmt::format("{}", numbers[row] + 0.0);
}

std::size_t column_index(const std::vector<std::string>& names, std::string_view column) {
  auto found = std::find(names.begin(), names.end(), column);
  if (found == names.end()) {
    found = std::find_if(names.begin(), names.end(), [wanted = std::string(column)](const std::string& name) {
      return strcasecmp(name.c_str(), wanted.c_str()) == 0;
    });
  }
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  const std::size_t number = integer_id(column).value_or(0);
  return number >= 1 && number <= names.size() ? number - 1 : names.size();
}

std::size_t VertexAttributes::find_column(std::string_view column) const {
  std::vector<std::string> names;
  for (const AttributeColumn& each : columns) names.push_back(each.name);
  const std::string remedy = columns.empty() ? "give a table of them with --attributes"
                                             : fmt::format("choose from {}", fmt::join(names, ", "));
  const std::size_t ids = std::min(id_column, names.size());
  names.emplace(names.begin() + static_cast<std::ptrdiff_t>(ids));
  const std::size_t index = column_index(names, column);
  if (index != ids && index < names.size()) return index < ids ? index : index - 1;
  throw SharedError(
      ExitCode::bad_input,
      fmt::format("there is no vertex attribute \"{}\"{}; {}", column,
                  index == ids && !columns.empty() ? ": that column holds the ids" : "", remedy));
}

VertexAttributes send_attributes_home(const Communicator& comm, VertexAttributes rows) {
  const Router router = route_home(comm, rows.ids.size(), [&](std::size_t row) { return rows.ids[row]; });
  const Buffer<VertexId> ids = router.send(rows.ids);
  Buffer<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return ids[a] < ids[b]; });
  const auto arrange = [&](const auto& arrivals, auto& values) {
    values.clear();
    for (const std::size_t row : order) values.push_back(arrivals[row]);
  };
  arrange(ids, rows.ids);
  for (AttributeColumn& column : rows.columns) {
    if (column.numeric) {
      arrange(router.send(column.numbers), column.numbers);
    } else {
      arrange(send_strings(comm, router, column.texts), column.texts);
    }
  }
  return rows;
}

Buffer<double> numbers_by_vertex(const Graph& graph, const VertexAttributes& attributes, std::size_t column) {
  const AttributeColumn& values = attributes.columns.at(column);
  if (!values.numeric) {
    throw SharedError(ExitCode::bad_input,
                      fmt::format("attribute \"{}\" holds text; choose a column of numbers", values.name));
  }
  Buffer<double> numbers(graph.owned(), std::nan(""));
  for_each_row(graph, attributes,
               [&](LocalId vertex, std::size_t row) { numbers[vertex] = values.numbers[row]; });
  return numbers;
}

AttributeCoverage attribute_coverage(const Graph& graph, const VertexAttributes& attributes) {
  std::vector<bool> is_vertex(attributes.ids.size());
  std::vector<bool> has_edge(attributes.ids.size());
  std::uint64_t covered = 0;
  for_each_row(graph, attributes, [&](LocalId vertex, std::size_t row) {
    covered += is_vertex[row] && graph.kind == GraphKind::directed ? 0 : 1;
    is_vertex[row] = true;
    has_edge[row] = has_edge[row] || graph.degree(vertex) > 0;
  });
  const auto bare = static_cast<std::uint64_t>(std::count(has_edge.begin(), has_edge.end(), false));
  const auto first =
      static_cast<std::size_t>(std::find(has_edge.begin(), has_edge.end(), false) - has_edge.begin());
  return {graph.counts.vertices - graph.comm.sum(covered), graph.comm.sum(bare),
          graph.comm.min(bare > 0 ? attributes.ids[first] : kNoVertex)};
}

Categories categories_by_vertex(const Graph& graph, const VertexAttributes& attributes, std::size_t column) {
  const AttributeColumn& values = attributes.columns.at(column);
  Categories categories{{}, Buffer<std::uint32_t>(graph.owned(), Categories::kMissing)};
  std::unordered_map<std::string, std::uint32_t> local_codes;
  StringList local_labels;
  for_each_row(graph, attributes, [&](LocalId vertex, std::size_t row) {
    const std::string label = values.text(row);
    if (label.empty()) return;
    const auto [entry, is_new] =
        local_codes.try_emplace(label, static_cast<std::uint32_t>(local_codes.size()));
    if (is_new) local_labels.push_back(label);
    categories.codes[vertex] = entry->second;
  });

  std::vector<std::string>& labels = categories.labels =
      distinct_labels(graph.comm, local_labels, values.name);
  values.numeric ? sort_as_numbers(labels) : std::sort(labels.begin(), labels.end());
  std::vector<std::uint32_t> global_codes(local_codes.size());
  for (std::uint32_t code = 0; code < labels.size(); ++code) {
    if (const auto local = local_codes.find(labels[code]); local != local_codes.end()) {
      global_codes[local->second] = code;
    }
  }
  for (std::uint32_t& code : categories.codes) {
    if (code != Categories::kMissing) code = global_codes[code];
  }
  return categories;
}

}  // namespace residua

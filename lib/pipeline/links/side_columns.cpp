#include "pipeline/links/side_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "core/error.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"
#include "links/queries.hpp"

namespace residua {
namespace {

using learning::kTargets;
using learning::kVertices;
using learning::TableSchema;
using Headers = std::vector<std::string>;

/// A column may name vertices if this share of its cells do. The rest can be vertices that come later.
constexpr double kLeastVertexShare = 0.2;

bool is_among(const Headers& headers, const std::string& header) {
  return std::any_of(headers.begin(), headers.end(),
                     [&](const std::string& each) { return lower_case(each) == lower_case(header); });
}

void require_found(const std::vector<SideText>& texts, const char* flag, const Headers& headers) {
  Headers all;
  for (const SideText& text : texts)
    all.insert(all.end(), text.table.columns.begin(), text.table.columns.end());
  for (const std::string& header : headers) {
    require_input(
        header == "none" || is_among(all, header),
        fmt::format("{}: no table has a column {}; they have {}", flag, shown(header), fmt::join(all, ", ")));
  }
}

/// Collective.
Headers columns_of_dates(const Communicator& comm, const Table& table) {
  Headers headers;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t row = 0;
    while (row < table.rows() && is_date(table.cells[column][row])) ++row;
    if (!comm.any(row < table.rows())) headers.push_back(table.columns[column]);
  }
  return headers;
}

/// Collective.
bool has_fractions(const Communicator& comm, const Buffer<double>& numbers) {
  return comm.any(
      std::any_of(numbers.begin(), numbers.end(), [](double number) { return number > std::floor(number); }));
}

/// Collective. The header of a table's times; empty if it has none, or the graph has none.
std::string time_header(const Communicator& comm, const SideText& text, const InputRows& rows,
                        const Headers& given) {
  if (!rows.data.edges.timed) return "";
  Headers found;
  const auto look_for = [&](const Headers& likely) {
    std::copy_if(text.table.columns.begin(), text.table.columns.end(), std::back_inserter(found),
                 [&](const std::string& header) { return is_among(likely, header); });
    return !found.empty() || !given.empty();
  };
  if (!look_for(given) && !look_for({rows.data.facts.time}) &&
      !look_for({"time", "timestamp", "date", "year"}))
    found = columns_of_dates(comm, text.table);
  require_input(found.size() < 2, fmt::format("{}: its times may be in {}; say which with --table-times",
                                              text.path, fmt::join(found, " or ")));
  return found.empty() ? "" : found[0];
}

/// How far the cells of the key columns with one header are vertices.
struct Matches {
  double cells = 0;
  std::array<double, 2> sides{};  ///< By kind.
  double named = 0;               ///< Those that are not integers, and so cannot match by chance.

  [[nodiscard]] bool on_side(std::uint32_t kind) const { return sides[kind] > kLeastVertexShare * cells; }
};

/// Collective.
void count_matches(const StringList& cells, const VertexNames& names, const links::Network& network,
                   Matches& matches) {
  const Communicator& comm = network.comm();
  const Buffer<VertexId> ids = names.find(comm, cells);
  const auto sides_of = [&](VertexId id) {
    if (id == kNoVertex) return 0;
    const int source = network.find_owned(id) != links::kAbsent ? 1 : 0;
    const int target = network.find_owned(id | kTargetBit) != links::kAbsent ? 1 : 0;
    return network.directed() ? source | target : source | target << 1;
  };
  const Buffer<int> sides = links::ask(
      comm, ids.size(), [&](std::size_t row) { return ids[row]; }, sides_of);
  std::array<double, 4> counts{};
  for (std::size_t row = 0; row < ids.size(); ++row) {
    counts[0] += cells[row].empty() ? 0 : 1;
    counts[1] += sides[row] & 1;
    counts[2] += sides[row] >> 1;
    counts[3] += sides[row] != 0 && is_named(ids[row]) ? 1 : 0;
  }
  comm.sum_each(counts);
  matches = {matches.cells + counts[0],
             {matches.sides[0] + counts[1], matches.sides[1] + counts[2]},
             matches.named + counts[3]};
}

/// The kind of each header, in lower case, of a key column.
std::map<std::string, std::uint32_t> find_kinds(const std::map<std::string, Matches>& keys,
                                                const InputRows& rows, const Headers& given) {
  const Headers ends = {rows.data.facts.source, rows.data.facts.target};
  std::map<std::string, std::uint32_t> kinds;
  Headers vertices;
  bool has_doubts = false;
  for (const auto& [header, matches] : keys) {
    const bool matches_enough = matches.on_side(kVertices) || matches.on_side(kTargets);
    if (!(given.empty() ? matches_enough : is_among(given, header))) {
      kinds.emplace(header, static_cast<std::uint32_t>(kinds.size()) + kTargets + 1);
      continue;
    }
    require_input(matches.sides[0] + matches.sides[1] > 0,
                  fmt::format("--vertex-columns: no cell of {} is a vertex of the graph; spell them alike",
                              shown(header)));
    vertices.push_back(header);
    has_doubts = has_doubts || (given.empty() && matches.named == 0 && !is_among(ends, header));
    const bool has_sides = rows.kind == GraphKind::bipartite;
    require_input(
        !has_sides || is_among(ends, header) || !(matches.on_side(kVertices) && matches.on_side(kTargets)),
        fmt::format(
            "--table: the column {} may name the graph's sources or its targets; give it the "
            "header that they have in the edge list, or list the columns of vertices with --vertex-columns",
            shown(header)));
    const bool is_target =
        is_among(ends, header) ? is_among({ends[1]}, header) : matches.sides[1] > matches.sides[0];
    kinds.emplace(header, has_sides && is_target ? kTargets : kVertices);
  }
  require_input(!vertices.empty(),
                "--table: no column names the graph's vertices; name one with --vertex-columns");
  require_input(
      !has_doubts || vertices.size() == 1,
      fmt::format("--table: the integers in the columns {} could all be vertices; list those that are with "
                  "--vertex-columns",
                  fmt::join(vertices, ", ")));
  return kinds;
}

void require_joined(const std::vector<TableSchema>& schemas, const std::vector<SideText>& texts) {
  std::set<std::uint32_t> reached = {kVertices, kTargets};
  const auto is_reached = [&](const TableSchema& schema) {
    return std::any_of(schema.keys.begin(), schema.keys.end(),
                       [&](const auto& key) { return reached.count(key.kind) > 0; });
  };
  for (std::size_t round = 0; round < schemas.size() * schemas.size(); ++round) {
    const TableSchema& schema = schemas[round % schemas.size()];
    for (std::size_t key = 0; key < schema.keys.size() && is_reached(schema); ++key)
      reached.insert(schema.keys[key].kind);
  }
  for (std::size_t table = 0; table < schemas.size(); ++table) {
    require_input(is_reached(schemas[table]),
                  texts[table].path +
                      ": nothing joins it to the graph; give columns that hold the same things the "
                      "same header in every table");
  }
}

}  // namespace

std::vector<TableSchema> find_schemas(const std::vector<SideText>& texts, const InputRows& rows,
                                      const links::Network& network, const SideTableFiles& files) {
  require_found(texts, "--vertex-columns", files.vertex_columns);
  require_found(texts, "--measures", files.measures);
  require_found(texts, "--table-times", files.times);
  require_input(rows.data.edges.timed || files.times.empty() || files.times == Headers{"none"},
                "--table-times: the graph has no times to compare them with; name its own with --time");
  std::vector<TableSchema> schemas;
  Headers leading = files.vertex_columns;
  for (const SideText& text : texts) {
    std::string name = std::filesystem::path(text.path).filename();
    for (const TableSchema& other : schemas) {
      if (other.name == name) name += fmt::format(" ({})", schemas.size() + 1);
    }
    schemas.push_back({name, {}, {}, time_header(network.comm(), text, rows, files.times)});
    std::size_t taken = 0;
    for (const std::string& header : text.table.columns) {
      if (header != schemas.back().time && taken++ < 2) leading.push_back(header);
    }
  }
  std::map<std::string, Matches> keys;
  for (std::size_t table = 0; table < texts.size(); ++table) {
    const SideText& text = texts[table];
    for (std::size_t column = 0; column < text.typed.size(); ++column) {
      const std::string& header = text.table.columns[column];
      if (header == schemas[table].time) continue;
      const AttributeColumn& typed = text.typed[column];
      if (files.measures.empty()
              ? typed.numeric && (!is_among(leading, header) || has_fractions(network.comm(), typed.numbers))
              : is_among(files.measures, header)) {
        schemas[table].measures.push_back(header);
      } else {
        schemas[table].keys.push_back({header, 0});
        count_matches(text.table.cells[column], rows.data.names, network, keys[lower_case(header)]);
      }
    }
  }
  const std::map<std::string, std::uint32_t> kinds = find_kinds(keys, rows, files.vertex_columns);
  for (TableSchema& schema : schemas) {
    for (TableSchema::Key& key : schema.keys) key.kind = kinds.at(lower_case(key.header));
  }
  require_joined(schemas, texts);
  return schemas;
}

}  // namespace residua

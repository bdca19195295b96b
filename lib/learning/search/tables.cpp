#include "learning/search/tables.hpp"

#include <algorithm>
#include <map>

#include "core/merging.hpp"
#include "links/queries.hpp"

namespace residua::learning {
namespace {

void keep_rows(SideTable& table, const Buffer<std::uint8_t>& kept) {
  const auto filter = [&](auto& column) {
    std::size_t next = 0;
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (kept[row] != 0) column[next++] = column[row];
    }
    column.resize(next);
  };
  std::for_each(table.keys.begin(), table.keys.end(), filter);
  std::for_each(table.measures.begin(), table.measures.end(), filter);
  filter(table.times);
}

}  // namespace

void drop_later_rows(std::vector<SideTable>& tables, const links::Network& earlier, double end) {
  const Communicator& comm = earlier.comm();
  std::map<std::uint32_t, Buffer<Entity>> known = {{kVertices, {}}, {kTargets, {}}};
  for (LocalId vertex = 0; vertex < earlier.owned(); ++vertex) {
    const VertexId id = earlier.whole(earlier.id(vertex));
    if (earlier.degree(vertex) > 0) known[is_target(id) ? kTargets : kVertices].push_back(vertex_entity(id));
  }
  for (SideTable& table : tables) {
    if (table.schema.time.empty()) continue;
    Buffer<std::uint8_t> kept(table.rows());
    for (std::size_t row = 0; row < kept.size(); ++row) kept[row] = table.times[row] < end ? 1 : 0;
    keep_rows(table, kept);
    for (std::size_t key = 0; key < table.keys.size(); ++key) {
      Buffer<Entity>& values = known[table.schema.keys[key].kind];
      values.insert(values.end(), table.keys[key].begin(), table.keys[key].end());
    }
  }
  for (auto& [kind, values] : known) {
    sort_distinct(values);
    values = links::deliver(comm, std::move(values));
    sort_distinct(values);
  }
  for (SideTable& table : tables) {
    if (!table.schema.time.empty()) continue;
    table.may_hold_later_rows = true;
    for (std::size_t key = 0; key < table.keys.size(); ++key) {
      const auto dated = known.find(table.schema.keys[key].kind);
      if (dated == known.end()) continue;
      const auto value_in = [&](std::size_t row) { return table.keys[key][row]; };
      const auto is_known = [&](Entity value) -> std::uint8_t {
        return value == kNoEntity || std::binary_search(dated->second.begin(), dated->second.end(), value);
      };
      keep_rows(table, links::ask(comm, table.rows(), value_in, is_known));
    }
  }
}

SideTable table_of_links(const links::Network& network) {
  const Graph& graph = network.graph();
  const std::uint32_t targets = graph.kind == GraphKind::bipartite ? kTargets : kVertices;
  SideTable table{{"links", {{"source", kVertices}, {"target", targets}}, {}}, {{}, {}}};
  if (graph.weighted) {
    table.schema.measures = {"weight"};
    table.measures.emplace_back();
  }
  const Adjacency& rows = network.adjacency();
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    if (is_target(network.id(vertex))) continue;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      table.keys[0].push_back(vertex_entity(network.id(vertex)));
      table.keys[1].push_back(vertex_entity(network.id(rows.columns[entry])));
      if (graph.weighted) table.measures[0].push_back(rows.weight(entry));
    }
  }
  return table;
}

}  // namespace residua::learning

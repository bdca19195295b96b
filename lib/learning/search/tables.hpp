#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/name_table.hpp"
#include "links/network.hpp"

namespace residua::learning {

/// A vertex, a paper, a word or any other value of a key column. It is a hash, so the entities below a bound
/// are a random sample, and the same one in every table.
using Entity = std::uint64_t;

inline constexpr Entity kNoEntity = ~Entity{0};  ///< An empty cell.

inline Entity vertex_entity(VertexId id) { return mix_bits(without_role(id) + 0x9e3779b97f4a7c15); }
inline Entity value_entity(std::string_view text) { return hash_name(text); }

/// Key columns of one kind can be joined. These are the kinds of vertices; higher ones are other things.
inline constexpr std::uint32_t kVertices = 0;  ///< In a bipartite graph, the sources.
inline constexpr std::uint32_t kTargets = 1;   ///< Of a bipartite graph.

/// What the columns of a table mean.
struct TableSchema {
  struct Key {
    std::string header;
    std::uint32_t kind;
  };

  std::string name;
  std::vector<Key> keys;
  std::vector<std::string> measures;  ///< The headers of the columns of amounts.
  std::string time = {};              ///< The header of the column of times, if there is one.
};

/// One rank's share of a table's rows. Any row may be on any rank.
struct SideTable {
  TableSchema schema;
  std::vector<Buffer<Entity>> keys;           ///< `keys[column][row]`.
  std::vector<Buffer<double>> measures = {};  ///< NaN where missing.
  Buffer<double> times = {};                  ///< In the unit of the graph's.
  std::vector<StringList> spellings = {};     ///< Cells in any order, which spell the values of the keys.
  bool may_hold_later_rows = false;           ///< Set by `drop_later_rows`.

  [[nodiscard]] std::size_t rows() const { return keys[0].size(); }
};

/// Collective. Keeps what was known before `end`, when the graph was `earlier`. A row without a time is known
/// once its keys are: a vertex when it has a link, and any value of a kind that has dated rows when one of
/// those names it.
void drop_later_rows(std::vector<SideTable>& tables, const links::Network& earlier, double end);

/// The links as a table of sources and targets, with both directions of an undirected link.
SideTable table_of_links(const links::Network& network);

}  // namespace residua::learning

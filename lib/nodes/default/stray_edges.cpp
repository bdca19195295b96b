#include "nodes/default/stray_edges.hpp"

#include <algorithm>
#include <vector>

#include "core/homes.hpp"
#include "links/queries.hpp"

namespace residua::nodes {
namespace {

/// Entries of other ranks' rows that may be held at once, if half of this rank's own are fewer.
constexpr std::uint64_t kEntriesPerRound = 1 << 21;

/// An edge is examined at its greater end, the one with more edges: that marks its neighbours, and looks for
/// one in the row of the lesser end.
class StraySearch {
 public:
  /// Collective.
  explicit StraySearch(const links::Network& network)
      : network_(network), adjacency_(network.adjacency()), counts_(network.graph().ids.size(), 0) {
    Buffer<LocalId> degrees(network.owned());
    for (LocalId vertex = 0; vertex < network.owned(); ++vertex) degrees[vertex] = network.degree(vertex);
    network.halo().extend(degrees);
    ends_.reserve(degrees.size());
    for (const LocalId degree : degrees) ends_.push_back({nullptr, degree});
    marks_.assign(ends_.size() + 1, 0);
  }

  /// Collective. Each round has a share of the lesser ends, from all ranks alike. The first has those here.
  void search() {
    const Communicator& comm = network_.comm();
    const std::vector<LocalId> ghosts = lesser_ghosts();
    std::uint64_t entries = 0;
    for (const LocalId ghost : ghosts) entries += ends_[ghost].degree;
    const std::uint64_t budget = std::max<std::uint64_t>(kEntriesPerRound, adjacency_.columns.size() / 2);
    const std::uint64_t rounds = comm.max(entries / budget + 1);
    for (LocalId vertex = 0; vertex < network_.owned(); ++vertex)
      ends_[vertex].row = adjacency_.row(vertex).data();
    for (std::uint64_t round = 0; round < rounds; ++round) {
      std::vector<VertexId> ids;
      for (std::size_t item = round; item < ghosts.size(); item += rounds)
        ids.push_back(network_.id(ghosts[item]));
      const links::RowCopies copies = links::fetch_rows(network_, ids);
      Buffer<LocalId> columns;
      network_.finder().find_all(copies.ids, columns);
      for (LocalId& column : columns) column = std::min(column, static_cast<LocalId>(ends_.size()));
      for (std::size_t item = 0; item < ids.size(); ++item)
        ends_[ghosts[round + item * rounds]].row = columns.data() + copies.rows[item].first;
      for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) examine_edges_of(vertex);
      for (End& end : ends_) end.row = nullptr;
    }
  }

  /// Collective.
  Buffer<std::uint32_t> take_counts() {
    const Span<const VertexId> ghosts = network_.graph().ghost_ids();
    const Router router =
        route_home(network_.comm(), ghosts.size(), [&](std::size_t ghost) { return ghosts[ghost]; });
    const Buffer<VertexId> ids = router.send(ghosts);
    const Buffer<std::uint32_t> counts =
        router.send_each([&](std::size_t ghost) { return counts_[network_.owned() + ghost]; });
    counts_.resize(network_.owned());
    for (std::size_t item = 0; item < ids.size(); ++item)
      counts_[network_.find_owned(ids[item])] += counts[item];
    return std::move(counts_);
  }

 private:
  struct End {
    const LocalId* row;  ///< Null unless this round has it.
    LocalId degree;
  };

  [[nodiscard]] bool is_lesser(LocalId vertex, LocalId other) const {
    const LocalId degree = ends_[vertex].degree;
    return degree != ends_[other].degree ? degree < ends_[other].degree
                                         : network_.id(vertex) < network_.id(other);
  }

  [[nodiscard]] std::vector<LocalId> lesser_ghosts() const {
    std::vector<bool> wanted(ends_.size());
    for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
      for (const LocalId other : adjacency_.row(vertex)) {
        if (other >= network_.owned() && is_lesser(other, vertex)) wanted[other] = true;
      }
    }
    std::vector<LocalId> ghosts;
    for (LocalId ghost = network_.owned(); ghost < wanted.size(); ++ghost) {
      if (wanted[ghost]) ghosts.push_back(ghost);
    }
    return ghosts;
  }

  void examine_edges_of(LocalId vertex) {
    constexpr std::uint64_t kLookAhead = 12;
    const Buffer<LocalId>& columns = adjacency_.columns;
    std::uint8_t* marks = marks_.data();
    for (const LocalId other : adjacency_.row(vertex)) marks[other] = 1;
    for (std::uint64_t entry = adjacency_.offsets[vertex]; entry < adjacency_.offsets[vertex + 1]; ++entry) {
      if (entry + 2 * kLookAhead < columns.size()) {
        __builtin_prefetch(&ends_[columns[entry + 2 * kLookAhead]]);
        __builtin_prefetch(ends_[columns[entry + kLookAhead]].row);
      }
      const LocalId other = columns[entry];
      const auto [row, degree] = ends_[other];
      if (row == nullptr || !is_lesser(other, vertex)) continue;
      if (std::any_of(row, row + degree, [marks](LocalId third) { return marks[third] != 0; })) continue;
      ++counts_[vertex];
      ++counts_[other];
    }
    for (const LocalId other : adjacency_.row(vertex)) marks[other] = 0;
  }

  const links::Network& network_;
  const Adjacency& adjacency_;
  // By local id. The marks have one more, which stays 0, for the vertices that have none.
  Buffer<End> ends_;
  Buffer<std::uint8_t> marks_;
  Buffer<std::uint32_t> counts_;
};

}  // namespace

Buffer<std::uint32_t> count_stray_edges(const links::Network& network) {
  if (network.graph().kind == GraphKind::undirected) {
    StraySearch strays(network);
    strays.search();
    return strays.take_counts();
  }
  Buffer<std::uint32_t> degrees(network.owned());
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) degrees[vertex] = network.degree(vertex);
  return degrees;
}

}  // namespace residua::nodes

#include "graph/send_home.hpp"

#include <algorithm>

#include "core/exchange.hpp"

namespace residua {
namespace {

// A batch stays in cache, unless the ranks are so many that its messages would be short.
constexpr std::size_t kBatchRows = 8192;
constexpr std::size_t kBatchRowsPerRank = 1024;

/// The ranks that a row goes to. If its endpoints share a home, the second is a spare rank after the last,
/// which saves a branch.
struct Homes {
  std::uint32_t first, second;
};

inline Homes homes_of(const EdgeList& edges, std::size_t row, int ranks) {
  const auto first = static_cast<std::uint32_t>(home_rank(edges.source[row], ranks));
  const auto second = static_cast<std::uint32_t>(home_rank(edges.target[row], ranks));
  const std::uint32_t shared = -static_cast<std::uint32_t>(first == second);
  return {first, std::min(second | shared, static_cast<std::uint32_t>(ranks))};
}

/// Collective. Counts the rows that go to each rank, and tells `note(row, homes, places among them)`.
template <class Note>
Exchange plan_rows(const Communicator& comm, const EdgeList& edges, Share rows, const Note& note) {
  const int ranks = comm.size();
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(ranks) + 1);
  for (std::size_t row = rows.first; row < rows.last; ++row) {
    const Homes homes = homes_of(edges, row, ranks);
    note(row - rows.first, homes,
         Homes{static_cast<std::uint32_t>(counts[homes.first]++),
               static_cast<std::uint32_t>(counts[homes.second]++)});
  }
  counts.pop_back();
  return {comm, counts};
}

}  // namespace

void send_rows_home(const Communicator& comm, EdgeList& edges) {
  const std::size_t arrivals = plan_rows(comm, edges, {0, edges.size()}, [](auto...) {}).received();
  Buffer<VertexId> sources(arrivals);
  Buffer<VertexId> targets(arrivals);
  Buffer<double> weights(edges.weighted ? arrivals : 0);

  const std::size_t batch_rows =
      std::max(kBatchRows, kBatchRowsPerRank * static_cast<std::size_t>(comm.size()));
  const std::size_t batches = comm.max(divide_up(edges.size(), batch_rows));
  Buffer<Homes> homes(std::min(batch_rows, edges.size()));
  Buffer<Homes> places(homes.size());
  Buffer<VertexId> grouped_ids(2 * homes.size());
  Buffer<double> grouped_weights(edges.weighted ? grouped_ids.size() : 0);
  for (std::size_t batch = 0, arrived = 0; batch < batches; ++batch) {
    const Share rows{std::min(batch * batch_rows, edges.size()),
                     std::min((batch + 1) * batch_rows, edges.size())};
    const Exchange exchange = plan_rows(comm, edges, rows, [&](std::size_t row, Homes to, Homes place) {
      homes[row] = to;
      places[row] = place;
    });
    const std::vector<std::uint64_t>& starts = exchange.send_starts();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      places[row].first += static_cast<std::uint32_t>(starts[homes[row].first]);
      places[row].second += static_cast<std::uint32_t>(starts[homes[row].second]);
    }
    const auto send = [&](const auto& column, auto& grouped, auto& to) {
      for (std::size_t row = 0; row < rows.size(); ++row)
        grouped[places[row].first] = grouped[places[row].second] = column[rows.first + row];
      exchange.forward(grouped.data(), to.data() + arrived);
    };
    send(edges.source, grouped_ids, sources);
    send(edges.target, grouped_ids, targets);
    if (edges.weighted) send(edges.weight, grouped_weights, weights);
    arrived += exchange.received();
  }
  edges.source.swap(sources);
  edges.target.swap(targets);
  edges.weight.swap(weights);
}

}  // namespace residua

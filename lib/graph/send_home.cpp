#include "graph/send_home.hpp"

#include <algorithm>
#include <numeric>

#include "core/exchange.hpp"

namespace residua {
namespace {

// A batch stays in cache, unless the ranks are so many that its messages would be short.
constexpr std::size_t kBatchRows = 8192;
constexpr std::size_t kBatchRowsPerRank = 1024;

// Rows take turns among several counters for each rank, so that one need not wait for the last one's count.
constexpr std::uint32_t kLanes = 8;

/// The counters of the ranks that a row goes to. If its endpoints share a home, the second is that of a spare
/// rank after the last, which saves a branch.
struct Homes {
  std::uint32_t first, second;
};

/// Counts the rows by their counters, and tells `note(row, homes, places among those of each)`.
template <class Note>
std::vector<std::uint64_t> count_rows(const EdgeList& edges, Share rows, int ranks, const Note& note) {
  std::vector<std::uint64_t> counts((static_cast<std::size_t>(ranks) + 1) * kLanes);
  const VertexId* const sources = edges.source.data() + rows.first;
  const VertexId* const targets = edges.target.data() + rows.first;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto first = static_cast<std::uint32_t>(home_rank(sources[row], ranks));
    const auto second = static_cast<std::uint32_t>(home_rank(targets[row], ranks));
    const std::uint32_t shared = -static_cast<std::uint32_t>(first == second);
    const auto lane = static_cast<std::uint32_t>(row % kLanes);
    const Homes homes{first * kLanes + lane,
                      std::min(second | shared, static_cast<std::uint32_t>(ranks)) * kLanes + lane};
    note(row, homes,
         Homes{static_cast<std::uint32_t>(counts[homes.first]++),
               static_cast<std::uint32_t>(counts[homes.second]++)});
  }
  return counts;
}

/// Collective.
Exchange exchange_for(const Communicator& comm, const std::vector<std::uint64_t>& counts) {
  std::vector<std::uint64_t> by_rank(static_cast<std::size_t>(comm.size()));
  for (std::size_t counter = 0; counter < by_rank.size() * kLanes; ++counter)
    by_rank[counter / kLanes] += counts[counter];
  return {comm, by_rank};
}

}  // namespace

void send_rows_home(const Communicator& comm, EdgeList& edges) {
  const std::size_t arrivals =
      exchange_for(comm, count_rows(edges, {0, edges.size()}, comm.size(), [](auto...) {})).received();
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
    std::vector<std::uint64_t> starts =
        count_rows(edges, rows, comm.size(), [&](std::size_t row, Homes to, Homes place) {
          homes[row] = to;
          places[row] = place;
        });
    const Exchange exchange = exchange_for(comm, starts);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});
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

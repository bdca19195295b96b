#include "subgraphs/null_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "subgraphs/combinatorics.hpp"

namespace residua {
namespace {

constexpr double kRounding = 1e-6;

constexpr std::size_t kDegreeClasses = 128;

/// Four classes to a doubling, for a degree above 0.
std::size_t degree_class(std::uint32_t degree) {
  const int zeros = __builtin_clz(degree);
  return 4 * static_cast<std::size_t>(31 - zeros) + ((degree << zeros >> 29) & 3);
}

/// Of `size` members out of `all`, with a prior on the size that sums to 1 from `least` up.
double subset_cost(std::uint64_t all, std::uint64_t size, std::uint64_t least) {
  return log_choose(std::max(all, size), size) + log_count((size - least + 1) * (size - least + 2));
}

}  // namespace

Coupling coupling_between(const Expectation& expectation, std::uint32_t first, std::uint32_t second) {
  const auto [low, high] = std::minmax(first, second);
  if (high >= expectation.groups()) return {};
  const Adjacency& rates = expectation.coupling;
  const Span<const LocalId> row = rates.row(low);
  const LocalId* found = std::lower_bound(row.begin(), row.end(), high);
  if (found == row.end() || *found != high) return {};
  const auto entry = static_cast<std::uint64_t>(found - rates.columns.data());
  return {rates.weight(entry), entry};
}

NullModel::NullModel(const Graph& graph, const Expectation& expectation, Span<const std::uint32_t> degree)
    : kind_(graph.kind),
      expectation_(expectation),
      groups_(std::max(1U, expectation.groups())),
      names_(graph.counts.vertices),
      edges_(graph.counts.edges) {
  std::vector<double> masses(groups_.size());
  std::vector<double> volumes(groups_.size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    masses[expectation.group_of(vertex)] += expectation.factor[vertex];
    volumes[expectation.group_of(vertex)] += degree[vertex];
  }
  graph.comm.sum_each(masses);
  graph.comm.sum_each(volumes);
  count_by_degree(graph, degree);
  stubs_ = std::accumulate(volumes.begin(), volumes.end(), 0.0) / (kind_ == GraphKind::undirected ? 1 : 2);

  bool departs = false;
  for (LocalId vertex = 0; vertex < graph.owned() && !departs; ++vertex) {
    const std::uint32_t group = expectation.group_of(vertex);
    const double scaled = expectation.factor[vertex] * volumes[group];
    departs = std::abs(scaled - degree[vertex] * masses[group]) > kRounding * scaled;
  }
  given_degrees_ = !graph.comm.any(departs);
  for (std::size_t group = 0; group < groups_.size(); ++group) groups_[group].mass = masses[group];
  describe_groups();
}

void NullModel::count_by_degree(const Graph& graph, Span<const std::uint32_t> degree) {
  reaching_.assign(2 * kDegreeClasses, 0);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (degree[vertex] > 0)
      ++reaching_[2 * degree_class(degree[vertex]) + (is_target(graph.ids[vertex]) ? 1 : 0)];
  }
  graph.comm.sum_each(reaching_);
  for (std::size_t place = 0; place < reaching_.size(); place += 2)
    classes_ += reaching_[place] + reaching_[place + 1] > 0 ? 1 : 0;
  for (std::size_t place = reaching_.size() - 1; place >= 2; --place)
    reaching_[place - 2] += reaching_[place];
  sources_ = reaching_[0];
  targets_ = reaching_[1];
}

// Affinities, weighted by the groups' volumes, sum to 1 along each row. What a group does not have with
// itself is spread evenly over the others, which is exact for two groups and costs nothing for thousands.
void NullModel::describe_groups() {
  const Adjacency& rates = expectation_.coupling;
  std::vector<double> reach(rates.rows());
  double volume = 0;
  for (LocalId group = 0; group < rates.rows(); ++group) {
    for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry) {
      reach[group] += rates.weight(entry) * groups_[rates.columns[entry]].mass;
    }
    volume += reach[group] * groups_[group].mass / (kind_ == GraphKind::undirected ? 1 : 2);
  }
  for (LocalId index = 0; index < rates.rows(); ++index) {
    Group& group = groups_[index];
    if (reach[index] <= 0) continue;
    for (std::uint64_t entry = rates.offsets[index]; entry < rates.offsets[index + 1]; ++entry) {
      const LocalId other = rates.columns[entry];
      const double step = rates.weight(entry) / reach[index];
      if (reach[other] > 0) group.affinity += step * step * groups_[other].mass / reach[other];
    }
    const double own = reach[index] * group.mass;
    if (volume - own > kRounding * volume) {
      group.cross = std::sqrt(std::max(0.0, 1 - own * group.affinity) / (volume - own));
    }
  }
}

// An edge that the model rules out counts as one edge in the whole graph that could have been anywhere.
double NullModel::surprise(double expected) const {
  const auto vertices = static_cast<double>(connected());
  const double chance = expected > 0 ? expected : 1 / (vertices * vertices);
  return chance < 1 ? -std::log(chance) : 0;
}

bool NullModel::admits(const SetShape& shape) const {
  if (kind_ == GraphKind::undirected) return shape.size >= 3;
  return shape.targets >= 2 && shape.size - shape.targets >= 2;
}

std::uint64_t NullModel::pairs(const SetShape& shape) const {
  if (kind_ == GraphKind::undirected) return shape.size * (shape.size - 1) / 2;
  return (shape.size - shape.targets) * shape.targets - shape.twins;
}

double NullModel::naming_cost(const SetShape& shape) const {
  if (kind_ == GraphKind::undirected) return subset_cost(sources_, shape.size, 3);
  const std::uint64_t sources = shape.size - shape.targets;
  const double by_role = subset_cost(sources_, sources, 2) + subset_cost(targets_, shape.targets, 2);
  if (kind_ == GraphKind::bipartite) return by_role;
  // Members that both send and receive are cheaper to name once, with their roles after.
  const std::uint64_t names = shape.size - shape.twins;
  const double by_name = subset_cost(names_, names, 2) + log_choose(names + 2, 2) +
                         log_choose(names, shape.twins) +
                         log_choose(names - shape.twins, sources - shape.twins);
  return std::min(by_role, by_name) + log_count(2);
}

double NullModel::naming_cost_by_degree(const SetShape& shape, std::uint32_t least_degree) const {
  const std::uint64_t* reaching = &reaching_[2 * degree_class(std::max(1U, least_degree))];
  const double floor = log_count(classes_);
  if (kind_ == GraphKind::undirected) return floor + subset_cost(reaching[0], shape.size, 3);
  return floor + subset_cost(reaching[0], shape.size - shape.targets, 2) +
         subset_cost(reaching[1], shape.targets, 2);
}

}  // namespace residua

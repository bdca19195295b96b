#include "model/logistic_graphs.hpp"

#include <array>
#include <cmath>
#include <vector>

#include "model/attribute_table.hpp"

namespace residua::test {
namespace {

constexpr std::array kTerms = {"age", "income", "office=north", "office=south"};
constexpr std::array kOfSources = {0.02, -0.3, 0.25, -0.2};
constexpr std::array kOfTargets = {-0.01, 0.4, 0.0, 0.3};
constexpr std::array kOffices = {"east", "north", "south"};

double lot(VertexId id, std::string_view purpose) { return RandomKey(0, purpose).stream(id).uniform(); }
double age(VertexId id) { return 20 + 40 * lot(id, "age"); }
double income(VertexId id) { return lot(id, "income") + lot(id, "bonus") + age(id) / 40 - 2; }
std::size_t office(VertexId id) { return static_cast<std::size_t>(3 * lot(id, "office")); }
std::size_t team(VertexId id) { return id % 3; }

double predictor(VertexId id, const std::array<double, 4>& slopes) {
  return slopes[0] * age(id) + slopes[1] * income(id) + (office(id) > 0 ? slopes.at(office(id) + 1) : 0);
}

double pair_term(const LogisticModel& model, std::size_t first, std::size_t second) {
  const double level = model.kind == GraphKind::undirected ? -2.1
                       : model.kind == GraphKind::directed ? -1.7
                                                           : -0.3;
  return std::log(model.degree / static_cast<double>(model.vertices)) + level + (first == second ? 1 : 0);
}

}  // namespace

VertexAttributes LogisticModel::attributes(const Communicator& comm) const {
  return AttributeTable(comm, vertices)
      .numbers("age", age)
      .numbers("income", income)
      .texts("office", [](VertexId id) { return kOffices.at(office(id)); })
      .texts("team", [](VertexId id) { return std::to_string(team(id)); })
      .table;
}

std::map<std::string, double> LogisticModel::truth() const {
  const bool two_roles = kind != GraphKind::undirected;
  std::map<std::string, double> terms;
  for (std::size_t term = 0; term < kTerms.size(); ++term) {
    terms[std::string(two_roles ? "source " : "") + kTerms.at(term)] = kOfSources.at(term);
    if (two_roles) terms[std::string("target ") + kTerms.at(term)] = kOfTargets.at(term);
  }
  for (std::size_t first = 0; first < 3; ++first) {
    for (std::size_t second = two_roles ? 0 : first; second < 3; ++second) {
      terms[std::to_string(first) + (two_roles ? " -> " : " -- ") + std::to_string(second)] =
          pair_term(*this, first, second);
    }
  }
  return terms;
}

EdgeList LogisticModel::draw(const Communicator& comm, std::uint64_t seed) const {
  const bool bipartite = kind == GraphKind::bipartite;
  const VertexId sources = bipartite ? vertices / 2 : vertices;
  const VertexId first_target = bipartite ? sources : 0;
  EdgeList edges;
  edges.weighted = weighted;
  std::vector<double> as_target(vertices);
  for (VertexId id = first_target; id < vertices; ++id) {
    as_target[id] = std::exp(predictor(id, kind == GraphKind::undirected ? kOfSources : kOfTargets));
    if (kind != GraphKind::undirected) edges.declared.push_back(id | kTargetBit);
  }
  const Share mine = even_share(sources, comm);
  for (VertexId source = mine.first; source < mine.last; ++source) {
    edges.declared.push_back(source);
    std::array<double, 3> by_team{};
    for (std::size_t other = 0; other < 3; ++other) {
      by_team.at(other) = std::exp(predictor(source, kOfSources) + pair_term(*this, team(source), other));
    }
    RandomStream random = RandomKey(seed, "logistic graph").stream(source);
    for (VertexId target = kind == GraphKind::undirected ? source + 1 : first_target; target < vertices;
         ++target) {
      const double odds = by_team[team(target)] * as_target[target];
      if (random.uniform() * (1 + odds) >= odds || target == source) continue;
      edges.source.push_back(source);
      edges.target.push_back(target);
      if (weighted) edges.weight.push_back(-std::log1p(-random.uniform()));
    }
  }
  return edges;
}

}  // namespace residua::test

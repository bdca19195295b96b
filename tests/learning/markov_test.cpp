#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "learning/markov/templates.hpp"
#include "learning/markov/training.hpp"
#include "support/world.hpp"

namespace residua::learning {
namespace {

using States = Buffer<std::uint32_t>;

std::uint32_t draw(RandomStream& random, std::size_t bound) {
  return static_cast<std::uint32_t>(random.below(bound));
}

std::uint32_t states_of(const Field& field, std::size_t variable) {
  return static_cast<std::uint32_t>(field.start(variable + 1) - field.start(variable));
}

/// Seven links and three labels. Each clique has one old variable and up to two new ones, so there is no
/// cycle but for the `loops` cliques that come last.
Field random_field(const Communicator& comm, std::uint64_t seed, int loops) {
  RandomStream random(mix_bits(seed));
  Field field{comm, Buffer<float>(7), 3, 3};
  for (float& log_odds : field.flat) log_odds = static_cast<float>(4 * random.uniform() - 2);
  field.features.resize(12);
  std::vector<std::uint32_t> order;
  for (std::uint32_t variable = 0; variable < 10; ++variable)
    order.insert(order.begin() + draw(random, variable + 1), variable);
  const auto add = [&](const std::vector<std::uint32_t>& variables) {
    Cliques cliques{{1, 1, 1}, {}};
    Cliques::Three members{};
    for (std::size_t place = 0; place < variables.size(); ++place)
      cliques.states[place] = states_of(field, members[place] = variables[place]);
    cliques.features.resize(std::size_t{cliques.states[0]} * cliques.states[1] * cliques.states[2]);
    for (std::uint32_t& feature : cliques.features)
      feature = draw(random, 4) == 0 ? kUnset : 2 + draw(random, 10);
    if (static_cast<int>(field.cliques.size()) % comm.size() == comm.rank()) cliques.members = {members};
    field.cliques.push_back(cliques);
  };
  for (std::size_t next = 1; next < order.size();) {
    std::vector<std::uint32_t> variables = {order[draw(random, next)]};
    for (std::uint32_t more = draw(random, 3); more > 0 && next < order.size(); --more)
      variables.push_back(order[next++]);
    add(variables);
  }
  for (std::size_t loop = 0; loop < static_cast<std::size_t>(loops); ++loop)
    add({order[loop], order[loop + 3], order[loop + 6]});
  return field;
}

std::vector<double> random_weights(std::size_t count, std::uint64_t seed, double size) {
  RandomStream random(seed);
  std::vector<double> weights(count);
  for (double& weight : weights) weight = size * (2 * random.uniform() - 1);
  return weights;
}

/// Of a field on one rank.
std::vector<double> counts_in(const Field& field, const States& states) {
  std::vector<double> counts(field.features.size(), 0);
  for (std::size_t link = 0; link < field.flat.size(); ++link) {
    counts[0] += states[link];
    counts[1] += states[link] * double{field.flat[link]};
  }
  for (const Cliques& cliques : field.cliques) {
    for (const Cliques::Three& members : cliques.members) {
      std::size_t joint = 0;
      for (std::size_t place = 0; place < 3 && cliques.states[place] > 1; ++place)
        joint = joint * cliques.states[place] + states[members[place]];
      if (cliques.features[joint] != kUnset) ++counts[cliques.features[joint]];
    }
  }
  return counts;
}

Beliefs enumerate(const Field& field, const std::vector<double>& weights, const States& evidence) {
  Beliefs exact{Buffer<double>(field.start(field.variables()), 0), std::vector<double>(weights.size(), 0)};
  double total = 0;
  States states(field.variables(), 0);
  for (std::size_t carried = 0; carried < states.size();) {
    const auto agrees = [](std::uint32_t known, std::uint32_t state) {
      return known == kUnset || known == state;
    };
    if (std::equal(evidence.begin(), evidence.end(), states.begin(), agrees)) {
      const std::vector<double> counts = counts_in(field, states);
      const double mass =
          std::exp(std::inner_product(counts.begin(), counts.end(), weights.begin(), counts[1]));
      total += mass;
      for (std::size_t variable = 0; variable < states.size(); ++variable)
        exact.chances[field.start(variable) + states[variable]] += mass;
      for (std::size_t feature = 0; feature < counts.size(); ++feature)
        exact.counts[feature] += mass * counts[feature];
    }
    for (carried = 0; carried < states.size() && ++states[carried] == states_of(field, carried);)
      states[carried++] = 0;
  }
  for (double& chance : exact.chances) chance /= total;
  for (double& count : exact.counts) count /= total;
  return exact;
}

TEST(Propagation, EqualsEnumerationOnTrees) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Field field = random_field(test::world(), seed, 0);
    const std::vector<double> weights = random_weights(12, seed, 2);
    States evidence(10, kUnset);
    if (seed % 2 == 0) evidence[seed % 7] = evidence[7 + seed % 3] = 1;
    const Beliefs found = propagate(field, weights, evidence, {0, 70});
    const Beliefs exact = enumerate(random_field(test::alone(), seed, 0), weights, evidence);
    for (std::size_t state = 0; state < exact.chances.size(); ++state)
      ASSERT_NEAR(found.chances[state], exact.chances[state], 1e-8) << "seed " << seed;
    for (std::size_t feature = 0; feature < weights.size(); ++feature)
      ASSERT_NEAR(found.counts[feature], exact.counts[feature], 1e-7) << "seed " << seed;
  }
}

TEST(Propagation, GivesTheSlopeOfTheLikelihoodAmongCycles) {
  const Field field = random_field(test::world(), 5, 3);
  const Lesson lesson{{kUnset, 1, kUnset, kUnset, kUnset, kUnset, kUnset, kUnset, 2, kUnset},
                      {1, kUnset, 0, 0, 1, kUnset, 1, 2, kUnset, 0}};
  const auto beliefs_at = [&](const std::vector<double>& weights) {
    return propagate(field, weights, lesson.given, {0, 60});
  };
  const std::vector<double> weights = random_weights(12, 5, 0.5);
  const std::vector<double> gradient = likelihood_gradient(field, weights, beliefs_at(weights), lesson);
  for (std::size_t feature = 0; feature < weights.size(); ++feature) {
    const auto shifted = [&](double shift) {
      std::vector<double> moved = weights;
      moved[feature] += shift;
      return log_likelihood(field, beliefs_at(moved), lesson, {0, 10});
    };
    EXPECT_NEAR(gradient[feature], (shifted(1e-3) - shifted(-1e-3)) / 2e-3, 3e-3) << "feature " << feature;
  }
}

constexpr VertexId kSize = 14;

/// Each group has at most five vertices, so all the pairs that lead to it from one vertex share cliques.
Instance random_instance(GraphKind kind, States& states) {
  RandomStream random(7);
  Instance instance{kind, {}, {}, {}, {}};
  for (VertexId from = 0; from < kSize; ++from) {
    instance.vertices.push_back(
        {from, draw(random, 2), from == 0 ? kUnset : static_cast<std::uint32_t>(from % 3)});
    for (VertexId to = kind == GraphKind::directed ? 0 : from; to < kSize; ++to) {
      const std::uint32_t state = draw(random, 4);
      if (to == from || state == 3) continue;
      (state == 2 ? instance.known : instance.candidates)
          .push_back({from, kind == GraphKind::directed ? to | kTargetBit : to});
      if (state < 2) states.push_back(state);
    }
  }
  instance.flat.assign(states.size(), -0.5F);
  for (const Instance::Vertex& vertex : instance.vertices) states.push_back(vertex.label);
  return instance;
}

TEST(Templates, CountWhatLoopsOverAllTriplesDo) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed}) {
    const bool directed = kind == GraphKind::directed;
    States states;
    const Instance instance = random_instance(kind, states);
    // 0 and 1 for candidates, 2 for known links.
    std::map<std::pair<VertexId, VertexId>, std::uint32_t> arcs;
    const auto enter = [&](links::Pair pair, std::uint32_t state) {
      arcs[{pair.source, without_role(pair.target)}] = state;
      if (!directed) arcs[{pair.target, pair.source}] = state;
    };
    for (const links::Pair pair : instance.known) enter(pair, 2);
    for (std::size_t link = 0; link < instance.candidates.size(); ++link)
      enter(instance.candidates[link], states[link]);
    double triads = 0;
    double similar = 0;
    double labelled = 0;
    const auto is = [&](VertexId from, VertexId to, std::uint32_t state) {
      return arcs.count({from, to}) > 0 && arcs[{from, to}] == state;
    };
    for (VertexId triple = 0; triple < kSize * kSize * kSize; ++triple) {
      const VertexId u = triple / kSize / kSize;
      const VertexId v = triple / kSize % kSize;
      const VertexId w = triple % kSize;
      triads += is(u, v, 2) && is(v, w, 1) && is(u, w, 0) ? 1 : 0;
      similar += v != w && v * w > 0 && v % 3 == w % 3 && is(u, v, 2) && is(u, w, 1) ? 1 : 0;
      labelled += w == 0 && is(u, v, 1) && instance.vertices[u].label < instance.vertices[v].label ? 1 : 0;
    }
    const Field field = unroll(test::world(), instance, {true, true, {"a", "b"}});
    const Beliefs beliefs = propagate(field, std::vector<double>(field.features.size(), 0), states);
    const auto count_of = [&](const std::string& words) {
      return beliefs.counts.at(static_cast<std::size_t>(
          std::find(field.features.begin(), field.features.end(), words) - field.features.begin()));
    };
    EXPECT_GT(triads * similar * labelled, 0);
    EXPECT_EQ(count_of(directed ? "a triad with u to v known, v to w linked, u to w not"
                                : "a triad with 1 known and 1 of 2 linked"),
              triads);
    EXPECT_EQ(count_of(std::string("two pairs with similar ") + (directed ? "targets" : "vertices") +
                       ", with 1 known and 1 of 1 linked"),
              similar);
    EXPECT_EQ(count_of(directed ? R"(a linked candidate from "a" to "b")"
                                : R"(a linked candidate between "a" and "b")"),
              labelled);
  }
}

TEST(FieldTraining, ImprovesOnTheFlatModelAlikeOnAnyRanks) {
  Lesson lesson;
  const Instance instance = random_instance(GraphKind::undirected, lesson.asked);
  lesson.given.assign(lesson.asked.size(), kUnset);
  const Templates templates{true, true, {"a", "b"}};
  const Field field = unroll(test::world(), instance, templates);
  const FieldFit fit = fit_field(field, lesson);
  EXPECT_EQ(fit.weights, fit_field(unroll(test::alone(), instance, templates), lesson).weights);
  const Beliefs flat = propagate(field, std::vector<double>(fit.weights.size(), 0), lesson.given);
  const Share all{0, field.variables()};
  EXPECT_GT(log_likelihood(field, fit.beliefs, lesson, all), log_likelihood(field, flat, lesson, all) + 1);
}

}  // namespace
}  // namespace residua::learning

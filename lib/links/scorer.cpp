#include "links/scorer.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "core/homes.hpp"
#include "core/merging.hpp"
#include "graph/vertex_names.hpp"
#include "links/queries.hpp"

namespace residua::links {
namespace {

/// Sources whose pairs with all their targets are listed at once.
constexpr std::size_t kSourcesListed = 8;

}  // namespace

/// Pairs to score for a sweep, of the sources from `first` on.
struct Scorer::Offers : SweepSink {
  Offers(const Network& graph, Span<const VertexId> all, std::size_t from)
      : network(graph),
        sources(all.subspan(from, std::min(kSourcesListed, all.size() - from))),
        first(from) {}

  bool take(std::size_t source, VertexId target, Score /*score*/) override {
    if (network.whole(target) == sources[source]) return true;
    pairs.push_back({sources[source], target});
    indices.push_back(first + source);
    return true;
  }

  const Network& network;
  Span<const VertexId> sources;
  std::size_t first;
  Pairs pairs;
  Buffer<std::size_t> indices;
};

Scores Scorer::score(const Pairs& pairs, OwnLink own) {
  Scores scores = compute(pairs, own);
  for (Score& score : scores) score = settled(score);
  return scores;
}

void Scorer::offer(const Offers& offers, SweepSink& sink) {
  const Scores scores = compute(offers.pairs, OwnLink::kept);
  for (std::size_t pair = 0; pair < scores.size(); ++pair) {
    if (std::isnan(scores[pair].value) || scores[pair].value == unrelated()) continue;
    sink.take(offers.indices[pair], offers.pairs[pair].target, scores[pair]);
  }
}

void Scorer::sweep(Span<const VertexId> sources, SweepSink& sink) {
  for (std::size_t first = 0; first < sources.size(); first += kSourcesListed) {
    Offers offers(network(), sources, first);
    for (std::size_t source = 0; source < offers.sources.size(); ++source) {
      for (LocalId vertex = 0; vertex < network().owned(); ++vertex) {
        if (is_swept(vertex)) offers.take(source, network().id(vertex), {});
      }
    }
    offer(offers, sink);
  }
}

void Scorer::sweep_candidates(Scorer& candidates, Span<const VertexId> sources, SweepSink& sink) {
  for (std::size_t first = 0; first < sources.size(); first += kSourcesListed) {
    Offers offers(network(), sources, first);
    candidates.sweep(offers.sources, offers);
    offer(offers, sink);
  }
}

Buffer<double> Scorer::bounds() { return Buffer<double>(network().owned(), kInfinity); }

Scores score_as_links(Scorer& scorer, const Pairs& pairs, OwnLink own) {
  if (scorer.symmetric()) return scorer.score(pairs, own);
  const auto unordered = [](Pair pair) { return is_target(pair.source) == is_target(pair.target); };
  Pairs both_ways = pairs;
  for (const Pair pair : pairs) {
    if (unordered(pair)) both_ways.push_back(pair.reversed());
  }
  Scores scores = scorer.score(both_ways, own);
  for (std::size_t pair = 0, next = pairs.size(); pair < pairs.size(); ++pair) {
    if (!unordered(pairs[pair])) continue;
    const Score other = scores[next++];
    if (other.value > scores[pair].value || std::isnan(scores[pair].value)) scores[pair] = other;
  }
  scores.resize(pairs.size());
  return scores;
}

Scores SourceScorer::compute(const Pairs& pairs, OwnLink own) {
  const Router router =
      route_home(comm(), pairs.size(), [&](std::size_t pair) { return pairs[pair].target; });
  const Pairs asked = router.send(pairs);
  const auto start_of = [&](std::size_t pair) {
    return Pair{asked[pair].source, own == OwnLink::left_out ? asked[pair].target : kNoVertex};
  };
  Buffer<std::size_t> order;
  for (std::size_t pair = 0; pair < asked.size(); ++pair) {
    if (network().degree(network().find_owned(asked[pair].target)) > 0) order.push_back(pair);
  }
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return asked[a] < asked[b]; });
  Pairs starts(order.size());
  std::transform(order.begin(), order.end(), starts.begin(), start_of);
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());

  Scores scores(asked.size(), Score{unrelated(), 0});
  std::size_t next = 0;
  for_each_batch(comm(), starts, lanes_, [&](Span<const Pair> batch) {
    progress_.status("scoring", fmt::format("{}% of the pairs", 100 * next / (order.size() + 1)));
    solve(batch);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      for (; next < order.size() && start_of(order[next]) == batch[lane]; ++next) {
        scores[order[next]] = at(lane, network().find_owned(asked[order[next]].target));
      }
    }
    return true;
  });
  return router.reply(scores);
}

void SourceScorer::sweep(Span<const VertexId> sources, SweepSink& sink) {
  for (std::size_t first = 0; first < sources.size(); first += lanes_) {
    std::vector<Pair> starts;
    for (const VertexId source : sources.subspan(first, std::min(lanes_, sources.size() - first))) {
      starts.push_back({source, kNoVertex});
    }
    solve(starts);
    offer_lanes(first, starts.size(), sink);
  }
}

void SourceScorer::offer_lanes(std::size_t first, std::size_t count, SweepSink& sink) const {
  const double nothing = unrelated();
  std::vector<double> least(count);
  for (std::size_t lane = 0; lane < count; ++lane) least[lane] = sink.least(first + lane);
  for (LocalId vertex = 0; vertex < network().owned(); ++vertex) {
    if (!is_swept(vertex)) continue;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Score score = at(lane, vertex);
      if (score.value >= least[lane] && score.value != nothing)
        sink.take(first + lane, network().id(vertex), score);
    }
  }
}

}  // namespace residua::links

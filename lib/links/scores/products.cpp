#include <algorithm>
#include <functional>
#include <numeric>

#include "graph/vertex_names.hpp"
#include "links/queries.hpp"
#include "links/scores/families.hpp"

namespace residua::links {
namespace {

/// The product of one number for each end.
class ProductScorer : public Scorer {
 public:
  /// The factor of an owned vertex without its link to `pair.target`, if it has one.
  using Without = std::function<double(LocalId vertex, Pair pair)>;

  /// `factors` is by owned vertex, and none is negative.
  ProductScorer(const SharedNetwork& graph, Buffer<double> factors, Without without)
      : Scorer(graph), factors_(std::move(factors)), without_(std::move(without)) {}

  [[nodiscard]] const Buffer<double>& factors() const { return factors_; }

  // Targets are offered best first, so a sweep stops long before it has listed them all.
  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    if (descending_.empty()) sort_targets();
    const std::vector<double> factors = share_values(network(), factors_, sources);
    for (std::size_t source = 0; source < sources.size(); ++source) {
      for (const LocalId target : descending_) {
        const double value = factors[source] * factors_[target];
        if (value == 0 || !sink.take(source, network().id(target), {value, 0})) break;
      }
    }
  }

  Buffer<double> bounds() override {
    const double largest =
        comm().max(factors_.empty() ? 0 : *std::max_element(factors_.begin(), factors_.end()));
    return network().by_owned([&](LocalId vertex) { return factors_[vertex] * largest; });
  }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    const AtEnds<double> factors = ask_ends(comm(), pairs, [&](Pair pair) {
      const LocalId vertex = network().find_owned(pair.source);
      return vertex == kAbsent ? 0 : own == OwnLink::left_out ? without_(vertex, pair) : factors_[vertex];
    });
    Scores scores(pairs.size());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair)
      scores[pair] = {factors.source[pair] * factors.target[pair], 0};
    return scores;
  }

 private:
  void sort_targets() {
    for (LocalId vertex = 0; vertex < network().owned(); ++vertex) {
      if (is_swept(vertex)) descending_.push_back(vertex);
    }
    const Buffer<double> keys = network().by_owned([&](LocalId vertex) { return settled(factors_[vertex]); });
    std::stable_sort(descending_.begin(), descending_.end(),
                     [&](LocalId a, LocalId b) { return keys[a] > keys[b]; });
  }

  Buffer<double> factors_;
  Without without_;
  Buffer<LocalId> descending_;
};

/// 1 over the steps since a vertex's latest link, counted from 1; 0 without a link.
struct Freshness {
  double latest = 0;
  VertexId partner = kNoVertex;  ///< Of that link.
  double otherwise = 0;          ///< With any other partner.

  void add(VertexId other, double freshness) {
    if (other == partner) {
      latest = std::max(latest, freshness);
    } else if (freshness > latest) {
      *this = {freshness, other, latest};
    } else {
      otherwise = std::max(otherwise, freshness);
    }
  }
};

/// Collective. Only rows whose links are in the network count.
std::unique_ptr<ProductScorer> freshness_product(const Evidence& evidence) {
  struct Contact {
    VertexId source;
    VertexId target;
    double age;
  };
  const Network& network = *evidence.network;
  const EdgeList& rows = *evidence.rows;
  const PairRoles roles(network.graph().kind, Sides::across);
  Buffer<Contact> contacts;
  contacts.reserve(2 * rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Pair link = roles.pair(rows.source[row], rows.target[row]);
    contacts.push_back({link.source, link.target, rows.time[row]});
    contacts.push_back({link.target, link.source, rows.time[row]});
  }
  std::vector<Freshness> known(network.owned());
  for (const Contact& contact : deliver(network.comm(), std::move(contacts))) {
    if (!network.entry_of({contact.source, contact.target})) continue;
    known[network.find_owned(contact.source)].add(contact.target, 1 / (contact.age + 1));
  }
  Buffer<double> factors = network.by_owned([&](LocalId vertex) { return known[vertex].latest; });
  auto without = [known = std::move(known)](LocalId vertex, Pair pair) {
    return pair.target == known[vertex].partner ? known[vertex].otherwise : known[vertex].latest;
  };
  return std::make_unique<ProductScorer>(evidence.network, std::move(factors), std::move(without));
}

/// Staleness lowers a score of either sign.
Score aged(Score score, double freshness) {
  const double scale = freshness == 0 ? 1 : score.value >= 0 ? freshness : 1 / freshness;
  return {score.value * scale, score.error * scale};
}

class RecencyModifier : public Scorer {
 public:
  RecencyModifier(OwnedScorer base, const Evidence& evidence)
      : Scorer(base->shared_network()), base_(std::move(base)), freshness_(freshness_product(evidence)) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    AgingSink aging(*freshness_, sources, sink);
    base_->sweep(sources, aging);
  }

  Buffer<double> bounds() override { return base_->bounds(); }
  [[nodiscard]] double unrelated() const override { return base_->unrelated(); }
  [[nodiscard]] bool symmetric() const override { return base_->symmetric(); }
  [[nodiscard]] std::uint64_t products() const override { return base_->products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    Scores scores = base_->score(pairs, own);
    const Scores freshness = freshness_->score(pairs, own);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair)
      scores[pair] = aged(scores[pair], freshness[pair].value);
    return scores;
  }

 private:
  class AgingSink : public SweepSink {
   public:
    AgingSink(const ProductScorer& freshness, Span<const VertexId> sources, SweepSink& sink)
        : freshness_(freshness),
          of_sources_(share_values(freshness.network(), freshness.factors(), sources)),
          sink_(sink) {}

    [[nodiscard]] double least(std::size_t source) const override { return sink_.least(source); }

    bool take(std::size_t source, VertexId target, Score score) override {
      const double of_target = freshness_.factors()[freshness_.network().find_owned(target)];
      sink_.take(source, target, aged(settled(score), settled(of_sources_[source] * of_target)));
      return aged(score, of_sources_[source]).value >= sink_.least(source);
    }

   private:
    const ProductScorer& freshness_;
    std::vector<double> of_sources_;
    SweepSink& sink_;
  };

  OwnedScorer base_;
  std::unique_ptr<ProductScorer> freshness_;
};

}  // namespace

OwnedScorer attachment_scorer(const Evidence& evidence, const ScoreOptions& /*options*/) {
  const Network& network = *evidence.network;
  return std::make_unique<ProductScorer>(
      evidence.network, network.by_owned([&](LocalId vertex) { return network.strength(vertex); }),
      [&network](LocalId vertex, Pair pair) { return network.strength(vertex) - network.weight_of(pair); });
}

OwnedScorer recency_scorer(const Evidence& evidence, const ScoreOptions& /*options*/) {
  return freshness_product(evidence);
}

OwnedScorer with_recency(OwnedScorer base, const Evidence& evidence) {
  return std::make_unique<RecencyModifier>(std::move(base), evidence);
}

}  // namespace residua::links

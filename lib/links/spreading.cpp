#include "links/spreading.hpp"

#include <numeric>

namespace residua::links {
namespace {

/// The most vertices that every rank is told about at once.
constexpr double kMostReached = 1 << 22;

}  // namespace

Spreading::Spreading(const Network& network, Damping damping, std::size_t length)
    : network_(network),
      damping_(damping),
      length_(length),
      walks_(network, damping.factors(network)),
      sums_(walks_.ends()),
      counts_(network.walk_counts(length)),
      shorter_counts_(network.walk_counts(length - 1)) {}

bool Spreading::suits(Span<const VertexId> sources) const {
  const GraphCounts& graph = network_.graph().counts;
  const std::vector<double> counts = share_values(network_, counts_, sources);
  const std::vector<double> shorter = share_values(network_, shorter_counts_, sources);
  const auto fits = [&](double walks) {
    return std::min(walks, static_cast<double>(graph.connected)) <= kMostReached;
  };
  return std::all_of(shorter.begin(), shorter.end(), fits) &&
         std::accumulate(counts.begin(), counts.end(), 0.0) <=
             static_cast<double>(sources.size() * length_ * graph.edges);
}

void Spreading::add(const TwoSteps::Step& step) {
  walks_.for_each_end(step, [&](LocalId end, double weight) { sums_.add(end, step.value * weight); });
}

// Horner's rule: the walks of up to l steps are the source's links, and one more step after those of up to l
// - 1.
void Spreading::sum_walks(VertexId source) {
  TwoSteps::Step first = walks_.step_from(source, 1);
  first.value = 1;
  sums_.clear();
  add(first);
  for (std::size_t length = 2; length <= length_; ++length) {
    std::vector<Reached> reached;
    for (const LocalId end : sums_.touched())
      reached.push_back({network_.onward(walks_.target_of(end)), sums_[end]});
    if (network_.comm().size() > 1) reached = network_.comm().gather_all(reached);
    steps_.clear();
    for (const auto& [id, sum] : reached) steps_.push_back(walks_.step_from(id, sum));
    sums_.clear();
    add(first);
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      walks_.prefetch_after(steps_, step);
      add(steps_[step]);
    }
  }
}

void Spreading::sweep(Span<const VertexId> sources, double error, SweepSink& sink) {
  for (std::size_t source = 0; source < sources.size(); ++source) {
    sum_walks(sources[source]);
    const double least = sink.least(source);
    for (const LocalId end : sums_.touched()) {
      const double value = damping_.constant * sums_[end];
      if (value >= least) sink.take(source, walks_.target_of(end), {value, error});
    }
  }
}

}  // namespace residua::links

#include "report/results/noise_results.hpp"

#include <fmt/core.h>

#include "report/results/results.hpp"

namespace residua {

Document describe_corruption(const CorruptResult& result) {
  Document document = describe_graph(result.summary);
  document.add("mechanism", std::string(name_of(result.mechanism)));
  document.add("true_edges", result.errors.true_edges);
  document.add("missing_edges", result.errors.missing);
  document.add("spurious_edges", result.errors.spurious);
  document.add("edge_error", result.errors.error());
  const bool calibrated = result.errors.error() > 0;
  document.add("parameter", calibrated ? Value(result.parameter) : Value(), kInJson | kInCsv);
  if (calibrated)
    document.say(fmt::format("Calibrated by {}: {:.7g}.", parameter_of(result.mechanism), result.parameter));
  return document;
}

Document describe_fusion(const FuseResult& result) {
  Document document = describe_graph(result.summary);
  document.add("method", fusion_choices().at(static_cast<std::size_t>(result.method)).first);
  document.add("observed_edges", result.observed_edges, kInText | kInJson);
  document.add("disagreement", result.disagreement);
  document.add("confused_pairs", result.confused_pairs, kInJson | kInCsv);
  document.add("moved_ends", result.moved_ends, kInJson | kInCsv);
  if (result.confused_pairs > 0) {
    document.say(fmt::format(
        "The observations take the vertices of {} pair{} for each other, so {} ends of edges were "
        "moved to the likelier one; --keep-confused leaves them.",
        result.confused_pairs, result.confused_pairs == 1 ? "" : "s", result.moved_ends));
  }
  document.say("Read it with --weight weight; without, every pair in it counts alike.");
  return document;
}

}  // namespace residua

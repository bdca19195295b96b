#include "links/methods.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "links/history.hpp"
#include "links/scores/families.hpp"

namespace residua::links {
namespace {

template <auto kMake, auto kVariant>
OwnedScorer variant(const Evidence& evidence, const ScoreOptions& options) {
  return kMake(evidence, options, kVariant);
}

const LinkMethod& method_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const LinkMethod& method : link_methods()) {
    if (method.name == name) return method;
    names.push_back(method.name);
  }
  throw SharedError(ExitCode::bad_input,
                    fmt::format("--method: \"{}\" is not one of {}", name, fmt::join(names, ", ")));
}

/// Each round of bigrams ends with one more link, which takes a bipartite graph's score to the other side.
LinkMethod::Trait trait_needed(const ScoreOptions& options, GraphKind kind) {
  if (kind == GraphKind::directed && options.sides == Sides::across) return LinkMethod::directed;
  const bool turned = options.bigrams.similar > 0 && options.bigrams.rounds % 2 == 1;
  return (options.sides == Sides::across) != turned ? LinkMethod::across : LinkMethod::within;
}

OwnedScorer with_graph_modifiers(const Evidence& evidence, const ScoreOptions& options) {
  const LinkMethod& method = method_named(options.method);
  const SharedNetwork network = options.decay ? decayed(evidence, *options.decay) : evidence.network;
  if (options.prune == 0 && options.bigrams.similar == 0) return method.make(evidence.on(network), options);
  const auto build = [evidence, options, &method](const SharedNetwork& each) {
    OwnedScorer scorer = method.make(evidence.on(each), options);
    if (options.prune > 0) scorer = method.make(evidence.on(pruned(*scorer, options.prune)), options);
    for (std::size_t round = 0; options.bigrams.similar > 0 && round < options.bigrams.rounds; ++round) {
      scorer = with_bigrams(std::move(scorer), options);
    }
    return scorer;
  };
  return rebuilding(network, build, options);
}

OwnedScorer at_one_time(const Evidence& evidence, const ScoreOptions& options) {
  OwnedScorer scorer = with_graph_modifiers(evidence, options);
  return options.recency ? with_recency(std::move(scorer), evidence) : std::move(scorer);
}

}  // namespace

const std::vector<LinkMethod>& link_methods() {
  using Method = LinkMethod;
  constexpr unsigned kShared = Method::directed | Method::within;
  constexpr unsigned kSides = Method::across | Method::within;
  constexpr unsigned kAll = Method::directed | kSides;
  static const std::vector<LinkMethod> kMethods = {
      {"local-walk", kAll, local_walk_scorer},
      {"shortest-path", kAll | Method::negative, distance_scorer},
      {"common-neighbors", kShared, variant<overlap_scorer, Overlap::common_neighbors>},
      {"jaccard", kShared, variant<overlap_scorer, Overlap::jaccard>},
      {"adamic-adar", kShared, variant<overlap_scorer, Overlap::adamic_adar>},
      {"resource-allocation", kShared, variant<overlap_scorer, Overlap::resource_allocation>},
      {"preferential-attachment", kAll, attachment_scorer},
      {"katz", kAll, katz_scorer},
      {"hitting-time", kSides | Method::negative, variant<trip_scorer, Trip::hitting>},
      {"normed-hitting-time", kSides | Method::negative, variant<trip_scorer, Trip::normed_hitting>},
      {"commute-time", kSides | Method::negative, variant<trip_scorer, Trip::commute>},
      {"normed-commute-time", kSides | Method::negative, variant<trip_scorer, Trip::normed_commute>},
      {"rooted-pagerank", kAll, pagerank_scorer},
      {"simrank", kShared, simrank_scorer},
      {"delivered-current", kSides, variant<current_scorer, Current::total>},
      {"best-path-current", kSides, variant<current_scorer, Current::best_path>},
      {"low-rank", Method::directed | Method::across, variant<low_rank_scorer, Spectral::entry>},
      {"low-rank-inner-product", Method::within, variant<low_rank_scorer, Spectral::inner_product>},
      {"low-rank-katz", kSides, variant<low_rank_scorer, Spectral::katz>},
      {"recency", kAll | Method::timed, recency_scorer}};
  return kMethods;
}

std::string_view default_predictor(GraphKind kind, Sides sides) {
  return kind == GraphKind::bipartite && sides == Sides::across ? kDefaultLinkMethod : "resource-allocation";
}

bool has_meaning(const ScoreOptions& options, GraphKind kind) {
  return method_named(options.method).has(trait_needed(options, kind)) || kind == GraphKind::undirected;
}

bool needs_times(const ScoreOptions& options) {
  return options.decay || options.recency || options.change > 0 ||
         method_named(options.method).has(LinkMethod::timed);
}

void check_options(const ScoreOptions& options, GraphKind kind, bool timed) {
  require_input(kind != GraphKind::undirected || options.sides == Sides::across,
                "--within: an undirected graph has no sides; drop it, or give --directed or --bipartite");
  if (!has_meaning(options, kind)) {
    std::vector<std::string_view> others;
    for (const LinkMethod& method : link_methods()) {
      if (method.has(trait_needed(options, kind))) others.push_back(method.name);
    }
    throw SharedError(
        ExitCode::bad_input,
        fmt::format("--method {} has no meaning {} of a {} graph; use one of {}", options.method,
                    options.sides == Sides::across ? "from a source to a target" : "within one side",
                    name_of(kind), fmt::join(others, ", ")));
  }
  const bool scores_links =
      kind == GraphKind::undirected ||
      method_named(options.method)
          .has(kind == GraphKind::directed && options.sides == Sides::across ? LinkMethod::directed
                                                                             : LinkMethod::across);
  require_input(options.prune == 0 || scores_links,
                fmt::format("--prune: --method {} cannot score the links between the two sides, so it cannot "
                            "tell which to delete",
                            options.method));
  require_input(
      timed || !needs_times(options),
      "--decay, --recency, --change and --method recency need times; name their column with --time");
  require_input(options.bigrams.similar == 0 || !method_named(options.method).has(LinkMethod::negative) ||
                    !(options.bigrams.weighted || options.bigrams.add_base),
                fmt::format("--method {} gives costs, which bigrams cannot add up; drop --bigram-weights and "
                            "--bigram-base",
                            options.method));
}

OwnedScorer make_scorer(const Evidence& evidence, const ScoreOptions& options) {
  check_options(options, evidence.network->graph().kind, evidence.rows != nullptr);
  OwnedScorer scorer = at_one_time(evidence, options);
  if (options.change == 0) return scorer;
  const Evidence before = rewound(evidence, options.change);
  require_input(before.network->graph().counts.edges > 0,
                fmt::format("--change {}: the graph had no links so many snapshots ago; lower it, or --step",
                            options.change));
  return relative_change(std::move(scorer), at_one_time(before, options));
}

}  // namespace residua::links

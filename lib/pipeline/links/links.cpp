#include "pipeline/links/links.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "links/methods.hpp"
#include "links/queries.hpp"

namespace residua {
namespace {

/// Stands for a name that the dictionary lacks. Unlike `kNoVertex`, it can take a role.
constexpr VertexId kStranger = without_role(kNoVertex) - 1;

/// Collective.
links::Pairs find_pairs(const Communicator& comm, const VertexNames& names, const Table& table,
                        links::PairRoles roles) {
  const Buffer<VertexId> sources = names.find(comm, table.cells[0]);
  const Buffer<VertexId> targets = names.find(comm, table.cells[1]);
  links::Pairs pairs(table.rows());
  for (std::size_t row = 0; row < pairs.size(); ++row) {
    pairs[row] = roles.pair(sources[row] == kNoVertex ? kStranger : sources[row],
                            targets[row] == kNoVertex ? kStranger - 1 : targets[row]);
  }
  return pairs;
}

/// Collective. A misspelled name shows as a vertex that the graph lacks.
void note_strangers(const Job& job, const links::Network& network, const LinkScoreResult& result,
                    const std::string& path) {
  const links::AtEnds<std::uint8_t> absent = links::ask_ends(job.comm, result.pairs, [&](links::Pair pair) {
    return static_cast<std::uint8_t>(network.find_whole(pair.source) == links::kAbsent);
  });
  std::uint64_t count = 0;
  std::uint64_t first_line = ~std::uint64_t{0};
  for (std::size_t row = 0; row < result.pairs.size(); ++row) {
    if (absent.source[row] == 0 && absent.target[row] == 0) continue;
    ++count;
    first_line = std::min(first_line, result.table.lines[row]);
  }
  count = job.comm.sum(count);
  first_line = job.comm.min(first_line);
  if (count == 0) return;
  job.progress.note(fmt::format(
      "{}:{}: {} a vertex that the graph lacks, which counts as one without links", path, first_line,
      count == 1 ? "this pair names" : fmt::format("this pair and {} more name", count - 1)));
}

/// Collective. The graph's header and separator say nothing about this table.
Table read_pair_table(Job& job, const std::string& path, const TextOptions& graph_text) {
  TextOptions text = graph_text;
  text.separator = 0;
  text.header = Choice::detect;
  return job.timed("load", [&] { return read_pairs(job.comm, path, text); });
}

/// Collective.
std::vector<VertexId> find_sources(const Communicator& comm, const InputRows& rows,
                                   const links::Network& network, const std::vector<std::string>& names,
                                   links::PairRoles roles) {
  const Buffer<VertexId> ids = rows.data.names.find(comm, names);
  std::vector<VertexId> sources;
  for (std::size_t name = 0; name < names.size(); ++name) {
    sources.push_back(ids[name] | roles.source);
    const auto is_here = [&](VertexId id) { return network.find_whole(id) != links::kAbsent; };
    const bool found = ids[name] != kNoVertex &&
                       (is_here(sources.back()) ||
                        (rows.kind == GraphKind::directed && is_here(sources.back() ^ kTargetBit)));
    require_input(comm.any(found),
                  fmt::format("--vertex: {} has no {} \"{}\"; check its spelling", rows.origin,
                              rows.kind != GraphKind::bipartite ? "vertex"
                              : roles.source == 0               ? "source"
                                                                : "target",
                              names[name]));
  }
  return sources;
}

}  // namespace

LinkSummary sum_up_scoring(Job& job, const InputRows& rows, const links::Evidence& evidence,
                           const links::Scorer& scorer, const links::ScoreOptions& options,
                           double largest_error) {
  job.products += scorer.products();
  LinkSummary summary{options.method, rows.kind, evidence.network->graph().counts,
                      job.comm.max(largest_error)};
  if (summary.largest_error > 0) {
    job.progress.note(
        fmt::format("some scores are approximate, with errors up to {:.2g}; --format json gives each",
                    summary.largest_error));
  }
  return summary;
}

LinkScoreResult run_link_scores(Job& job, InputRows rows, const LinkScoreSettings& settings) {
  LinkScoring scoring(job, rows, settings.scores, links::kDefaultLinkMethod, settings.learned,
                      settings.periods);
  const links::ScoreOptions& options = scoring.options();
  const bool own_links = settings.pairs.empty();
  require_input(!own_links || options.sides == links::Sides::across,
                "--within needs --pairs: no link lies within one side");
  LinkScoreResult result;
  if (!own_links) result.table = read_pair_table(job, settings.pairs, rows.files.read.text);
  const links::Evidence evidence = prepare_link_graphs(job, rows, settings.periods, scoring.needs()).earlier;
  job.timed("prepare", [&] {
    if (own_links) {
      result.pairs = links::links_of(evidence.network->graph());
      if (job.comm.size() > 1) std::sort(result.pairs.begin(), result.pairs.end());
    } else {
      result.pairs =
          find_pairs(job.comm, rows.data.names, result.table, links::PairRoles(rows.kind, options.sides));
      note_strangers(job, *evidence.network, result, settings.pairs);
    }
  });
  const links::OwnLink own = settings.leave_out ? links::OwnLink::left_out : links::OwnLink::kept;
  const bool names_may_repeat = rows.kind == GraphKind::bipartite && options.sides == links::Sides::across;
  const auto has_score = [&](std::size_t row) {
    return names_may_repeat || result.table.cells[0][row] != result.table.cells[1][row];
  };
  links::Scorer* scorer = job.timed("solve", [&] { return &scoring.make_scorer(evidence); });
  job.timed("solve", [&] {
    if (own_links) {
      result.scores = links::score_as_links(*scorer, result.pairs, own);
      return;
    }
    const links::Scores scores = scorer->score(links::select_pairs(result.pairs, has_score), own);
    for (std::size_t row = 0, next = 0; row < result.pairs.size(); ++row) {
      result.scores.push_back(has_score(row) ? scores[next++] : links::Score{links::kUndefined, 0});
    }
  });
  double error = 0;
  for (const links::Score score : result.scores) error = std::max(error, score.error);
  result.summary = sum_up_scoring(job, rows, evidence, *scorer, options, error);
  result.names = std::move(rows.data.names);
  return result;
}

PredictResult run_link_prediction(Job& job, InputRows rows, const PredictSettings& settings) {
  LinkScoring scoring(job, rows, settings.scores, links::default_predictor(rows.kind, settings.scores.sides),
                      settings.learned, settings.periods);
  const links::ScoreOptions& options = scoring.options();
  const links::Evidence evidence = prepare_link_graphs(job, rows, settings.periods, scoring.needs()).earlier;
  const links::Network& known = *evidence.network;
  std::optional<std::vector<VertexId>> sources;
  if (!settings.vertices.empty())
    sources =
        find_sources(job.comm, rows, known, settings.vertices, links::PairRoles(rows.kind, options.sides));

  PredictResult result;
  result.per_vertex = settings.per_vertex || sources;
  links::Scorer* scorer = job.timed("solve", [&] { return &scoring.make_scorer(evidence); });
  result.predictions = job.timed("solve", [&] {
    return result.per_vertex ? scoring.predict_per_vertex(known, settings.top, sources)
                             : scoring.predict_overall(known, settings.top);
  });
  result.count = job.comm.sum<std::uint64_t>(result.predictions.size());
  if (!result.per_vertex && settings.top > 0)
    result.count = std::min<std::uint64_t>(result.count, settings.top);
  double error = 0;
  for (const links::Prediction& prediction : result.predictions)
    error = std::max(error, prediction.score.error);
  result.summary = sum_up_scoring(job, rows, evidence, *scorer, options, error);
  result.names = std::move(rows.data.names);
  return result;
}

}  // namespace residua

#include "report/results/link_results.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "report/exhibits.hpp"
#include "report/results/link_paths.hpp"
#include "report/row_streams.hpp"

namespace residua {
namespace {

constexpr std::uint64_t kAllRows = ~std::uint64_t{0};

Value value_of(links::Score score) { return std::isnan(score.value) ? Value() : Value(score.value); }

/// The columns `source`, `target`, `score`, and `error` unless all scores are exact.
std::vector<ResultColumn> score_columns(const LinkSummary& summary) {
  return {{"source"},
          {"target"},
          {"score", "", kEverywhere, 6},
          {"error", "", summary.largest_error > 0 ? kInText | kInJson : 0, 2}};
}

/// For a sentence.
std::string method_of(const LinkSummary& summary) {
  return summary.method == kLearnedMethod ? "learned probability" : summary.method;
}

void add_summary(Document& document, const LinkSummary& summary) {
  document.add("method", summary.method, kInJson);
  document.add("largest_error", summary.largest_error, kInJson);
  document.add("vertices", summary.counts.vertices, kInJson);
  document.add("edges", summary.counts.edges, kInJson);
}

links::Pair pair_of(links::Pair pair) { return pair; }
template <class Item>
links::Pair pair_of(const Item& item) {
  return item.pair;
}

/// Makes the rows of some items, each as `row(item, source name, target name)`. That is collective.
template <class Result, class Row>
auto named_rows(const Communicator& comm, std::shared_ptr<const Result> result, Row row) {
  return [comm, result = std::move(result), row](auto items) {
    std::vector<VertexId> ids;
    ids.reserve(2 * items.size());
    for (const auto& item : items) ids.insert(ids.end(), {pair_of(item).source, pair_of(item).target});
    const StringList spelled = result->names.spell_packed(comm, ids);
    List rows;
    rows.reserve(items.size());
    for (std::size_t item = 0; item < items.size(); ++item)
      rows.emplace_back(row(items[item], std::string(spelled[2 * item]), std::string(spelled[2 * item + 1])));
    return rows;
  };
}

List prediction_row(const links::Prediction& item, std::string source, std::string target) {
  return row_of(std::move(source), std::move(target), value_of(item.score), item.score.error);
}

using SharedScores = std::shared_ptr<const LinkScoreResult>;

/// Collective. The graph's own links, ascending.
RowStream stream_links(const Communicator& comm, const SharedScores& result) {
  const auto items = std::make_shared<Buffer<links::Prediction>>(result->pairs.size());
  for (std::size_t link = 0; link < items->size(); ++link)
    (*items)[link] = {result->pairs[link], result->scores[link]};
  return stream_in_order(
      comm, *items, kAllRows,
      [items, rows = named_rows(comm, result, prediction_row)](auto part) { return rows(part); },
      RowStream::kLeading,
      [](const links::Prediction& a, const links::Prediction& b) { return a.pair < b.pair; });
}

/// Collective. The rows of a table of pairs in the order of the file, with the names as it spells them.
RowStream stream_table(const Communicator& comm, const SharedScores& result) {
  struct Place {
    std::uint64_t line;
    int rank;
    LocalId row;
    bool operator<(const Place& other) const {
      return std::tie(line, rank, row) < std::tie(other.line, other.rank, other.row);
    }
  };
  const auto places = std::make_shared<Buffer<Place>>(result->table.rows());
  for (LocalId row = 0; row < places->size(); ++row)
    (*places)[row] = {result->table.lines[row], comm.rank(), row};
  const auto fetch = [comm, result, places](Span<const Place> part) {
    const Router router(comm, part.size(), [&](std::size_t item) { return part[item].rank; });
    std::array<StringList, 2> names;
    links::Scores scores;
    for (const Place& place : router.send(part)) {
      for (std::size_t end = 0; end < 2; ++end) names.at(end).push_back(result->table.cells[end][place.row]);
      scores.push_back(result->scores[place.row]);
    }
    for (StringList& end : names) end = reply_strings(comm, router, end);
    scores = router.reply(scores);
    List rows;
    for (std::size_t row = 0; row < part.size(); ++row)
      rows.emplace_back(
          prediction_row({{}, scores[row]}, std::string(names[0][row]), std::string(names[1][row])));
    return rows;
  };
  return stream_in_order(comm, *places, kAllRows, fetch);
}

/// Collective. Groups count from 1.
RowStream stream_candidates(const Communicator& comm, const std::shared_ptr<const CompletionResult>& result) {
  const auto rows_of = [comm, result](Span<const links::Prediction> part) {
    std::vector<VertexId> ids;
    for (const links::Prediction& each : part) ids.push_back(each.pair.target);
    const StringList spelled = result->names.spell_packed(comm, ids);
    List rows;
    for (std::size_t row = 0; row < part.size(); ++row)
      rows.emplace_back(row_of(part[row].pair.source + 1, std::string(spelled[row]), part[row].score.value));
    return rows;
  };
  return stream_in_order(comm, result->candidates, kAllRows, rows_of, RowStream::kLeading, links::BySource());
}

using SharedAnomalies = std::shared_ptr<const AnomalyResult>;

ResultTable ranking_table(const Communicator& comm, const SharedAnomalies& result, std::uint64_t count,
                          Formats formats) {
  ResultTable table{result->grouped ? "groups" : "links", score_columns(result->summary), formats};
  table.columns.insert(table.columns.end(),
                       {{"p_value", "", kEverywhere, 2}, {"pairs", "", result->grouped ? kEverywhere : 0}});
  if (result->grouped) {
    table.columns[0].key = "group";
    table.columns[1].formats = 0;
  }
  const auto row = [](const links::Anomaly& item, std::string source, std::string target) {
    return row_of(std::move(source), std::move(target), item.score.value, item.score.error, item.p_value,
                  item.pair.target);
  };
  // Only rank 0 can add the explanations.
  const std::uint64_t leading =
      std::max(RowStream::kLeading, comm.max<std::uint64_t>(result->explained.size()));
  table.stream =
      stream_in_order(comm, result->anomalies.ranked, count, named_rows(comm, result, row), leading);
  return table;
}

ResultTable apart_table(const Communicator& comm, const SharedAnomalies& result, std::uint64_t count,
                        Formats formats) {
  ResultTable table{
      "apart",
      {{result->grouped ? "group" : "source"}, {"target", "", result->grouped ? 0 : kEverywhere}},
      formats};
  const auto row = [](links::Pair /*pair*/, std::string source, std::string target) {
    return row_of(std::move(source), std::move(target));
  };
  table.stream = stream_in_order(comm, result->anomalies.apart, count, named_rows(comm, result, row));
  return table;
}

std::string first_of(std::uint64_t shown, std::uint64_t all) {
  return shown < all ? fmt::format(" The first {} (--top 0 shows all):", shown) : "";
}

std::string ranking_sentence(const AnomalyResult& result) {
  const std::string what =
      fmt::format("{}{}", result.grouped ? "group" : "link", result.ranked == 1 ? "" : "s");
  return fmt::format("{} {}, least likely first, by {}{} {}.", result.ranked,
                     result.since.empty() ? what : fmt::format("{} from {} on", what, result.since),
                     result.grouped ? "the mean of their links' " : "", method_of(result.summary),
                     result.since.empty() ? "with each link left out in turn" : "on the graph before then");
}

void explain_ranking(Document& document, const AnomalyResult& result) {
  std::string text = fmt::format("A p-value is the share of {} that score no higher.",
                                 result.grouped ? "the groups with about as many links"
                                                : "the links between vertices of similar degrees");
  if (result.unrelated > 0) {
    text +=
        fmt::format(" The method finds no connection at all for {}{}.", result.unrelated,
                    result.connected ? " more, left out by --connected" : "; --connected leaves those out");
  }
  if (result.repeats > 0)
    text += fmt::format(" {} more repeat an earlier link; --repeats ranks those too.", result.repeats);
  document.say(text);
}

}  // namespace

Document describe_link_scores(const Communicator& comm, LinkScoreResult scored) {
  const auto result = std::make_shared<const LinkScoreResult>(std::move(scored));
  ResultTable table{"links", score_columns(result->summary)};
  table.stream = result->table.columns.empty() ? stream_links(comm, result) : stream_table(comm, result);
  Document document;
  document.add(std::move(table));
  add_summary(document, result->summary);
  return document;
}

Document describe_predictions(const Communicator& comm, PredictResult predicted) {
  const auto result = std::make_shared<const PredictResult>(std::move(predicted));
  ResultTable table{"links", score_columns(result->summary)};
  const auto less = [by_source = result->per_vertex](const links::Prediction& a, const links::Prediction& b) {
    return by_source ? links::BySource()(a, b) : a < b;
  };
  table.stream = stream_in_order(comm, result->predictions, result->count,
                                 named_rows(comm, result, prediction_row), RowStream::kLeading, less);
  Document document;
  document.say(result->count == 0
                   ? fmt::format("No unlinked pair is related by {}.", method_of(result->summary))
                   : fmt::format("The likeliest new links{}, by {}:",
                                 result->per_vertex ? " of each vertex" : "", method_of(result->summary)));
  document.add(std::move(table));
  add_summary(document, result->summary);
  return document;
}

Document describe_anomalies(const Communicator& comm, AnomalyResult ranked, std::optional<std::size_t> top,
                            bool apart_in_csv) {
  const auto result = std::make_shared<const AnomalyResult>(std::move(ranked));
  const std::uint64_t listed = top.value_or(0) == 0 ? kAllRows : *top;
  const std::uint64_t shown = top ? listed : kAnomaliesInText;
  Document document;
  document.show(Headline{result->grouped ? "The least likely groups" : "The least likely links"});
  document.say(ranking_sentence(*result) + first_of(shown, result->ranked));
  document.add(ranking_table(comm, result, shown, kInText));
  document.add(ranking_table(comm, result, listed, kInJson | kInCsv));
  if (comm.any(!result->explained.empty()))
    document.add(with_explanations(ranking_table(comm, result, listed, kInCsv), *result));
  explain_ranking(document, *result);
  add_explanations(document, *result);
  if (result->apart > 0) {
    const std::uint64_t few = top ? listed : kAnomaliesInText / 4;
    document.show(Section{"Listed apart"});
    document.say(fmt::format("Listed apart: {} {}, or no defined score.{}", result->apart,
                             result->grouped         ? "whose links all have a brand-new vertex"
                             : result->since.empty() ? "with a vertex that has no other link"
                                                     : "with a brand-new vertex",
                             first_of(few, result->apart)));
    document.add(apart_table(comm, result, few, kInText));
  }
  document.add(apart_table(comm, result, listed, kInJson | (apart_in_csv ? kInCsv : 0)));
  document.add("counts",
               Record{{"ranked", result->ranked},
                      {"apart", result->apart},
                      {"unrelated", result->unrelated},
                      {"repeats", result->repeats}},
               kInJson);
  add_summary(document, result->summary);
  return document;
}

Document describe_completion(const Communicator& comm, CompletionResult completed) {
  const auto shared = std::make_shared<const CompletionResult>(std::move(completed));
  const CompletionResult& result = *shared;
  Document document;
  if (!result.cutoffs.empty()) {
    document.say(fmt::format(
        "One member was hidden in each of {} later groups. How often it was among the first candidates:",
        result.accuracy.groups));
    ResultTable table{"accuracy", {{"top"}, {"hit_rate"}}};
    for (std::size_t cutoff = 0; cutoff < result.cutoffs.size(); ++cutoff) {
      table.add_row({result.cutoffs[cutoff], result.accuracy.hit_rates[cutoff]});
    }
    document.add(std::move(table));
    document.add("tested_groups", result.accuracy.groups, kInJson);
  }
  if (result.groups.empty()) return document;
  document.add("groups", result.groups, kInJson);
  document.say(!comm.any(!result.candidates.empty()) ? "No one else has been in a group with these members."
                                                     : "The likeliest missing members:");
  ResultTable table{"candidates",
                    {{"group", "", result.groups.size() > 1 ? kEverywhere : kInJson | kInCsv},
                     {"vertex"},
                     {"score", "", kEverywhere, 6}}};
  table.stream = stream_candidates(comm, shared);
  document.add(std::move(table));
  return document;
}

}  // namespace residua

#include "study/node_trial.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "graph/generate/generate_thanksgiving.hpp"
#include "io/table.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

std::size_t usual_column(const VertexAttributes& table, const std::string& path) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.columns.size() == 1 || lower_case(table.columns[column].name) == "anomaly") return column;
  }
  throw SharedError(ExitCode::bad_input,
                    fmt::format("{}: it has {} columns beside the ids; name the labels' with --label", path,
                                table.columns.size()));
}

/// Collective. A table with just the column of labels.
VertexAttributes find_labels(const Communicator& comm, const InputRows& rows,
                             const NodeStudySettings& settings) {
  const bool in_file = !settings.labels.empty();
  require_input(
      in_file || !settings.label.empty(),
      "a study of a graph needs its anomalies; give --labels FILE, or --label COLUMN of its attributes");
  VertexAttributes file;
  if (in_file) {
    TextOptions text = settings.files.read.text;
    text.separator = 0;
    text.header = Choice::detect;
    file = read_attributes(comm, settings.labels, rows.data.names, text);
    require_input(
        !file.columns.empty(),
        settings.labels + ": it has only ids; add a column with 1 for an anomaly and 0 for a normal vertex");
  }
  const VertexAttributes& table = in_file ? file : rows.data.attributes;
  return {table.ids,
          {table.columns[settings.label.empty() ? usual_column(table, settings.labels)
                                                : table.find_column(settings.label)]}};
}

}  // namespace

LabelledGraph::LabelledGraph(Job& team, InputRows rows, const NodeStudySettings& settings,
                             const std::vector<std::string>& features)
    : team_(team), rows_(std::move(rows)) {
  prepare(find_labels(team.comm, rows_, settings), settings, features);
}

LabelledGraph::LabelledGraph(Job& team, const GeneratorOptions& generator, const NodeStudySettings& settings,
                             const std::vector<std::string>& features)
    : team_(team), rows_(rows_in_memory(team, generate_graph(team.comm, generator).edges)) {
  rows_.origin = "the Thanksgiving graph";
  rows_.data.attributes = thanksgiving_features(team.comm, generator);
  prepare(thanksgiving_labels(team.comm, generator), settings, features);
}

void LabelledGraph::prepare(const VertexAttributes& labels, const NodeStudySettings& settings,
                            const std::vector<std::string>& features) {
  NodeSettings scoring = settings.scoring;
  scoring.features.only = features;
  for (const AttributeColumn& column : rows_.data.attributes.columns) {
    if (lower_case(column.name) == lower_case(labels.columns[0].name))
      scoring.features.ignored.push_back(column.name);
  }
  scorer_.emplace(team_, rows_, scoring);
  require_input(
      !scorer_->features().columns.empty(),
      rows_.origin +
          ": a study of vertices needs attributes that vary; give a table of them with --attributes");
  labels_.emplace(scorer_->graph(), labels, 0, settings.part,
                  settings.labels.empty() ? rows_.origin : settings.labels);
  const std::uint64_t unlabelled = scorer_->graph().counts.vertices - labels_->judged();
  if (settings.part == LabelPart::all && unlabelled > 0)
    team_.progress.note(fmt::format("vertices without a label, which are not judged: {}", unlabelled));
}

std::vector<Interval> LabelledGraph::judge(const nodes::Options& options,
                                           const std::vector<std::string>& detectors) {
  std::vector<Interval> areas;
  scorer_->compare(options, detectors,
                   [&](const Buffer<nodes::Verdict>& verdicts) { areas.push_back(labels_->area(verdicts)); });
  return areas;
}

}  // namespace residua

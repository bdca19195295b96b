#include "io/graph_collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "graph/survey.hpp"
#include "io/attribute_rows.hpp"
#include "io/text/limits.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// Within a round, a name is `kNamedBit` and its index in the round's batch.
void replace_stand_ins(Buffer<VertexId>& ids, std::size_t first, const Buffer<VertexId>& batch_ids) {
  if (batch_ids.empty()) return;
  for (std::size_t item = first; item < ids.size(); ++item) {
    if (is_named(ids[item])) ids[item] = batch_ids[ids[item] & ~kNamedBit];
  }
}

void add_once(std::vector<std::string>& list, const std::string& text) {
  constexpr std::size_t kMostFacts = 100;
  if (list.size() < kMostFacts && std::find(list.begin(), list.end(), text) == list.end())
    list.push_back(text);
}

}  // namespace

GraphCollector::GraphCollector(const Communicator& comm, const ReadOptions& options, GraphSurvey* survey)
    : comm_(comm), options_(options), survey_(survey), batch_(graph_.names.new_batch()) {
  graph_.edges.weighted = !options.weight.empty();
  graph_.edges.timed = !options.time.empty();
  graph_.narrow.in_use =
      options.narrow && survey == nullptr && options.time.empty() && options.attributes.empty();
}

VertexId GraphCollector::id_of(std::string_view name) {
  if (name.empty()) throw InputError("a vertex has no name; fill it in or remove the row");
  if (is_digit(name[0])) {
    if (const std::optional<VertexId> id = integer_id(name)) return *id;
  }
  if (name.size() > kMostNameBytes) {
    throw InputError(
        fmt::format("the name {} is longer than the limit of {} bytes", shown(name), kMostNameBytes));
  }
  require_utf8(name);
  return id_of_plain(name);
}

Buffer<VertexId> GraphCollector::flush_names() {
  if (!comm_.any(!batch_.ids().empty())) return {};
  // A survey has no dictionary to tell apart the few names that share a hash.
  if (survey_ != nullptr) survey_->add_names(batch_.ids().size(), batch_.name_bytes());
  Buffer<VertexId> ids = survey_ != nullptr ? batch_.ids() : graph_.names.add(comm_, batch_);
  batch_.clear();
  return ids;
}

void GraphCollector::round(const std::function<void()>& work) {
  const std::size_t rows = edges().size();
  const std::size_t declared = edges().declared.size();
  agree(comm_, work);
  const Buffer<VertexId> ids = flush_names();
  replace_stand_ins(edges().source, rows, ids);
  replace_stand_ins(edges().target, rows, ids);
  replace_stand_ins(edges().declared, declared, ids);
}

Buffer<VertexId> GraphCollector::ids_of(const StringList& names, const std::string& place) {
  constexpr std::size_t kNamesPerRound = std::size_t{1} << 16;
  Buffer<VertexId> ids;
  ids.reserve(names.size());
  while (comm_.any(ids.size() < names.size())) {
    const std::size_t first = ids.size();
    agree(comm_, [&] {
      try {
        while (ids.size() < std::min(names.size(), first + kNamesPerRound))
          ids.push_back(id_of(names[ids.size()]));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", place, error.what()));
      }
    });
    replace_stand_ins(ids, first, flush_names());
  }
  return ids;
}

void GraphCollector::tally_rows() {
  const EdgeList& rows = edges();
  for (std::size_t row = tallied_; row < rows.weight.size(); ++row) total_weight_ += rows.weight[row];
  for (std::size_t row = tallied_; row < rows.time.size(); ++row) {
    file_times_ = {std::min(file_times_.earliest, rows.time[row]),
                   std::max(file_times_.latest, rows.time[row])};
  }
  tallied_ = rows.size();
}

void GraphCollector::end_file(const std::string& file, const TimeFormat& format) {
  tally_rows();
  require_bounded_weights(comm_, total_weight_, file);
  const TimeRange times = {comm_.min(file_times_.earliest), comm_.max(file_times_.latest)};
  time_scales_.add(file, format, times);
  if (format.is_serial()) remark("times read as a spreadsheet's dates");
  if (!format.dates() && options_.text.serial_dates == Choice::detect && is_recent_day(times.earliest) &&
      is_recent_day(times.latest))
    remark("times read as numbers (--serial-dates yes if they are a spreadsheet's dates)");
  file_times_ = {HUGE_VAL, -HUGE_VAL};
  if (!graph_.time_format.dates()) graph_.time_format = format;
}

void GraphCollector::narrow_rows() {
  tally_rows();
  const bool fit = agree(comm_, [&] { return graph_.narrow.take(edges()); });
  tallied_ = edges().size();
  if (comm_.any(!fit)) widen_rows();
}

void GraphCollector::widen_rows() {
  if (!graph_.narrow.in_use) return;
  tallied_ += graph_.narrow.size();
  agree(comm_, [&] { graph_.narrow.give_back(edges(), expected_rows_); });
}

void GraphCollector::spill(std::size_t least_rows) {
  if (graph_.narrow.in_use) narrow_rows();
  if (!spools()) return;
  agree(comm_, [&] {
    if (survey_ == nullptr && edges().size() < least_rows) return;
    tally_rows();
    if (survey_ != nullptr) {
      surveyed_ += survey_->take(edges());
    } else {
      graph_.spool.take(edges());
    }
    tallied_ = 0;
  });
}

std::uint64_t GraphCollector::mark_rows() {
  tallied_ = edges().size();  // Rows since `end_file` only mirror others.
  spill(1);
  return rows();
}

void GraphCollector::amend_rows(std::uint64_t mark, const std::function<void(EdgeList&, std::size_t)>& edit) {
  widen_rows();
  agree(comm_, [&] {
    graph_.spool.amend(mark, [&](EdgeList& batch) { edit(batch, 0); });
    edit(edges(), spools() ? 0 : mark);
  });
}

void GraphCollector::renumber_rows(std::uint64_t mark, const Renumbering& renumbering) {
  if (renumbering.changes.empty()) return;
  amend_rows(mark, [&](EdgeList& rows, std::size_t first) {
    for (Buffer<VertexId>* ids : {&rows.source, &rows.target})
      renumbering.apply({ids->data() + first, ids->size() - first});
  });
}

void GraphCollector::reserve_rows(std::uint64_t more) {
  if (spools()) return;
  expected_rows_ = rows() + more;
  const auto reserve = [&](auto& column) {
    if (expected_rows_ > column.capacity()) column.reserve(std::max(expected_rows_, 2 * column.size()));
  };
  const auto reserve_columns = [&](auto& rows) {
    reserve(rows.source);
    reserve(rows.target);
    if (edges().weighted) reserve(rows.weight);
  };
  graph_.narrow.in_use ? reserve_columns(graph_.narrow) : reserve_columns(edges());
  if (edges().timed) reserve(edges().time);
}

void GraphCollector::declare_numbered(std::uint64_t count, std::uint64_t entries, const std::string& file,
                                      VertexId role) {
  if (count > kMostBareVertices + kMostVerticesPerEntry * entries) {
    throw SharedError(
        ExitCode::bad_input,
        fmt::format(
            "{}: {} vertices are declared for only {} entries, which is past the limit; correct the size",
            file, count, entries));
  }
  if (survey_ != nullptr) return survey_->declare(even_share(count, comm_), 1 | role);
  agree(comm_, [&] {
    const Share share = even_share(count, comm_);
    Buffer<VertexId>& declared = edges().declared;
    declared.resize(declared.size() + share.size());
    std::iota(declared.end() - static_cast<std::ptrdiff_t>(share.size()), declared.end(),
              (share.first + 1) | role);
  });
}

void GraphCollector::note_unused(const std::string& column) { add_once(graph_.facts.unused_columns, column); }

void GraphCollector::remark(const std::string& text) { add_once(graph_.facts.remarks, text); }

GraphData GraphCollector::finish(const std::string& attribute_file) {
  if (graph_.narrow.in_use) {
    const Buffer<VertexId>& declared = edges().declared;
    const auto is_wide = [](VertexId id) { return without_role(id) >> 32 != 0; };
    const bool needs_more =
        !graph_.attributes.columns.empty() || std::any_of(declared.begin(), declared.end(), is_wide);
    comm_.any(needs_more) ? widen_rows() : narrow_rows();
  }
  const Renumbering renumbering = graph_.names.settle(comm_);
  renumber_rows(0, renumbering);
  for (Buffer<VertexId>* ids : {&edges().declared, &graph_.attributes.ids}) renumbering.apply(*ids);
  if (graph_.attributes.columns.empty()) release(graph_.attributes.ids);
  graph_.attributes = merge_attribute_rows(comm_, std::move(graph_.attributes), graph_.names, attribute_file);
  graph_.facts.rows = comm_.sum(rows());
  return std::move(graph_);
}

double read_weight(std::string_view text, const NumberReader& numbers) {
  const std::optional<double> weight = numbers.read(text);
  if (weight && *weight >= 0) return *weight;
  throw InputError(fmt::format("weight {} is {}; drop --weight or fix the row", shown(text),
                               weight ? "negative" : "not a number"));
}

void require_bounded_weights(const Communicator& comm, double local_sum, const std::string& place) {
  require_input(comm.sum(local_sum) <= kMostTotalWeight,
                fmt::format("{}: the weights add up to more than the limit of {}; give them in a larger unit",
                            place, kMostTotalWeight));
}

}  // namespace residua

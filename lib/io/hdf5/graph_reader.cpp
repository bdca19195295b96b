#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/error.hpp"
#include "graph/survey.hpp"
#include "io/attribute_rows.hpp"
#include "io/formats/formats.hpp"
#include "io/hdf5/graph_layout.hpp"
#include "io/store.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

using Type = ArrayShape::Type;

/// Collective. Appends the next rows of this rank's share of a dataset to a column.
using ReadSlice = std::function<void(Share rows)>;

/// One file of a graph. Every method is collective.
class GraphFile {
 public:
  GraphFile(const std::string& path, GraphCollector& collector)
      : path_(path), collector_(collector), comm_(collector.comm()), store_(comm_, path) {
    if (is_ours() && store_.content() != hdf5::kGraphContent) {
      refuse(fmt::format("this file holds {}, not a graph; give the graph that it was made from",
                         store_.content()));
    }
    const ReadOptions& options = collector.options();
    source_ = dataset_for("--source", options.source.empty() ? hdf5::kSource : options.source);
    target_ = dataset_for("--target", options.target.empty() ? hdf5::kTarget : options.target);
    rows_ = store_.shape(source_).rows;
  }

  [[nodiscard]] Share my_rows() const {
    return even_share(collector_.options().skip_hdf5_edges ? 0 : rows_, comm_);
  }

  [[nodiscard]] std::string text_or_nothing(const char* name) const {
    return is_ours() && store_.has(name) ? store_.read_text(name) : "";
  }

  /// Which shard of how many this is; 0 of 1 for a file that stands alone.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> shard() const {
    std::array<std::uint64_t, 2> place = {0, 1};
    if (is_ours() && store_.has(hdf5::kShard) && store_.shape(hdf5::kShard).rows == 2)
      store_.read_rows(hdf5::kShard, {0, comm_.is_root() ? place.size() : 0}, place.data());
    comm_.broadcast(place);
    return {place[0], place[1]};
  }

  /// Returns the format of their times.
  TimeFormat read_edges() {
    EdgeList& edges = collector_.edges();
    const ReadOptions& options = collector_.options();
    ReadFacts& facts = collector_.graph().facts;
    const std::string weight = find_column("--weight", options.weight);
    const std::string time = find_column("--time", options.time);
    const TimeFormat format{time == hdf5::kTime ? text_or_nothing(hdf5::kTimeFormat) : ""};
    const bool has_serial_dates =
        !time.empty() && !format.dates() && options.text.serial_dates == Choice::yes;
    if (!options.skip_hdf5_edges) {
      std::vector<ReadSlice> columns = {open_ids(source_, rows_, edges.source),
                                        open_ids(target_, rows_, edges.target)};
      if (!weight.empty()) columns.push_back(open_numbers("--weight", weight, 0, edges.weight));
      if (!time.empty()) columns.push_back(open_numbers("--time", time, -HUGE_VAL, edges.time));
      if (has_serial_dates) columns.emplace_back([this](Share rows) { convert_serial_dates(rows); });
      read_slices(columns, my_rows());
    }
    facts.weight = label_of(weight);
    facts.time = label_of(time);
    for (const std::string& name : store_.list("edges")) {
      const std::string dataset = "edges/" + name;
      if (dataset != source_ && dataset != target_ && dataset != weight && dataset != time)
        collector_.note_unused(label_of(dataset));
    }
    return has_serial_dates ? TimeFormat::serial() : format;
  }

  /// Those that a bipartite graph declares on its second side.
  void read_targets() {
    if (!store_.has(hdf5::kTargetIds) || text_or_nothing(hdf5::kKind) != name_of(GraphKind::bipartite))
      return;
    const std::uint64_t count = store_.shape(hdf5::kTargetIds).rows;
    Buffer<VertexId> ids;
    open_ids(hdf5::kTargetIds, count, ids)(even_share(count, comm_));
    for (const VertexId id : ids) collector_.edges().declared.push_back(id | kTargetBit);
  }

  void read_vertices() {
    const std::vector<std::string> names = store_.list(hdf5::kAttributes);
    if (!store_.has(hdf5::kVertexIds) && names.empty()) return;
    const std::uint64_t count = store_.shape(hdf5::kVertexIds).rows;
    Buffer<VertexId>& declared = collector_.edges().declared;
    const auto before = static_cast<std::ptrdiff_t>(declared.size());
    read_slices({open_ids(hdf5::kVertexIds, count, declared)}, even_share(count, comm_));
    if (names.empty()) return;
    if (collector_.survey() != nullptr) return survey_attributes(names, count);
    VertexAttributes rows{{declared.begin() + before, declared.end()}, {}};
    for (const std::string& name : names) read_attribute(name, count, rows.columns);
    VertexAttributes& all = collector_.graph().attributes;
    if (all.columns.empty()) all.id_column = integer_id(text_or_nothing(hdf5::kIdColumn)).value_or(1) - 1;
    append_attributes(all, rows);
  }

  /// Enters the file's names, and adds those whose ids differ from the stored ones to `renumbering`. That
  /// happens only to names that share their hash.
  void read_names(Renumbering& renumbering) {
    if (!is_ours() || !store_.has(hdf5::kNameIds)) return;
    if (collector_.survey() != nullptr) {
      return collector_.survey()->add_names(store_.shape(hdf5::kNameIds).rows,
                                            store_.shape(fmt::format("{}/text", hdf5::kNames)).rows);
    }
    const Buffer<VertexId> stored = store_.read_array<VertexId>(hdf5::kNameIds);
    const Buffer<VertexId> entered = collector_.ids_of(store_.read_strings(hdf5::kNames), path_);
    if (comm_.any(stored.size() != entered.size()))
      refuse("/names has more ids than names, or fewer; write the file again");
    std::vector<std::array<VertexId, 2>> changes;
    for (std::size_t item = 0; item < stored.size(); ++item) {
      if (stored[item] != entered[item]) changes.push_back({stored[item], entered[item]});
    }
    for (const auto& [from, to] : comm_.gather_all(changes)) renumbering.changes[from] = to;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw SharedError(ExitCode::bad_input, at_line(path_, 0, cause));
  }

 private:
  [[nodiscard]] bool is_ours() const { return !store_.content().empty(); }

  /// The column that a dataset was imported from, if known: its header, or such as "column 3".
  [[nodiscard]] std::string origin_of(const std::string& dataset) const {
    return dataset == hdf5::kWeight ? text_or_nothing(hdf5::kWeightColumn)
           : dataset == hdf5::kTime ? text_or_nothing(hdf5::kTimeColumn)
                                    : "";
  }

  /// The name of the column that a dataset was imported from, or else its own.
  [[nodiscard]] std::string label_of(const std::string& dataset) const {
    const std::string column = origin_of(dataset);
    return column.empty() || starts_with(column, "column ") ? dataset.substr(dataset.rfind('/') + 1) : column;
  }

  /// A column is a dataset's path, its name in /edges, the name or number it was imported under, or its
  /// place among the datasets.
  [[nodiscard]] std::string dataset_for(std::string_view flag, std::string column) const {
    column.erase(0, column.find_first_not_of('/'));
    if (store_.has("edges/" + column)) return "edges/" + column;
    if (store_.has(column)) return column;
    std::vector<std::string> datasets;
    std::vector<std::string> labels;
    for (const char* dataset : {hdf5::kSource, hdf5::kTarget, hdf5::kWeight, hdf5::kTime}) {
      if (!store_.has(dataset)) continue;
      if (origin_of(dataset) == "column " + column) return dataset;
      labels.push_back(label_of(datasets.emplace_back(dataset)));
    }
    if (const std::size_t index = column_index(labels, column); index < labels.size()) return datasets[index];
    const bool has_edges = !store_.list("edges").empty();
    refuse(fmt::format("there is no dataset {}; name one with {}: {} holds {}", shown(column), flag,
                       has_edges ? "/edges" : "the file",
                       fmt::join(store_.list(has_edges ? "edges" : "/"), ", ")));
  }

  ArrayShape require_list(const std::string& name, std::uint64_t rows) const {
    const ArrayShape shape = store_.shape(name);
    if (shape.width != 1)
      refuse(fmt::format("/{} has {} columns; store each as a dataset of its own", name, shape.width));
    if (shape.rows != rows)
      refuse(fmt::format("/{} has {} entries where {} belong; write the file again", name, shape.rows, rows));
    return shape;
  }

  /// In one slice, unless the rows are spilled.
  void read_slices(const std::vector<ReadSlice>& columns, Share left) {
    const std::uint64_t most = collector_.spills() ? RowSpool::batch_rows() : left.size();
    while (comm_.any(left.size() > 0)) {
      const Share slice{left.first, left.first + std::min(left.size(), most)};
      for (const ReadSlice& read : columns) read(slice);
      collector_.spill();
      left.first = slice.last;
    }
  }

  /// Reads a list's slices straight onto the end of `values`, and calls `check` with each and its first row.
  template <class T, class Check>
  ReadSlice append(const std::string& name, Buffer<T>& values, const Check& check) const {
    return [this, &values, check, next = store_.slices_of<T>(name)](Share rows) {
      agree(comm_, [&] { values.resize(values.size() + rows.size()); });
      const Span<T> added(values.data() + values.size() - rows.size(), rows.size());
      next(added);
      check(added, rows.first);
    };
  }

  ReadSlice open_ids(const std::string& name, std::uint64_t count, Buffer<VertexId>& ids) {
    const Type type = require_list(name, count).type;
    const std::string place = fmt::format("{}: /{}", path_, name);
    if (type == Type::string) {
      return [this, name, place, &ids](Share rows) {
        const Buffer<VertexId> named = collector_.ids_of(store_.read_strings(name, rows), place);
        ids.insert(ids.end(), named.begin(), named.end());
      };
    }
    if (type == Type::real && count > 0)
      refuse(fmt::format("/{} holds real numbers; store vertex ids as integers", name));
    return append(name, ids, [this, type, place](Span<VertexId> added, std::uint64_t /*first*/) {
      if (!is_ours()) name_odd_integers(added, type, place);
    });
  }

  /// Negative and very large integers are names like any others.
  void name_odd_integers(Span<VertexId> added, Type type, const std::string& place) {
    if (!comm_.any(std::accumulate(added.begin(), added.end(), VertexId{0}, std::bit_or()) >= kTargetBit))
      return;
    StringList spellings;
    for (const VertexId id : added) {
      if (id < kTargetBit) continue;
      spellings.push_back(type == Type::signed_integer ? std::to_string(static_cast<std::int64_t>(id))
                                                       : std::to_string(id));
    }
    const Buffer<VertexId> named = collector_.ids_of(spellings, place);
    const VertexId* next = named.data();
    for (VertexId& id : added) id = id < kTargetBit ? id : *next++;
  }

  /// The dataset of the column that a flag names, if it does.
  [[nodiscard]] std::string find_column(std::string_view flag, const std::string& column) const {
    if (column.empty()) return {};
    std::string name = dataset_for(flag, column);
    // The text that was imported may have had its times before its weights.
    if (integer_id(column) && name == (flag == "--time" ? hdf5::kWeight : hdf5::kTime))
      refuse(fmt::format("column {} of this file is /{}; give {} a name, not a number", column, name, flag));
    require_list(name, rows_);
    return name;
  }

  ReadSlice open_numbers(std::string_view flag, const std::string& name, double least,
                         Buffer<double>& values) const {
    return append(name, values, [this, flag, name, least](Span<double> added, std::uint64_t first) {
      const double* bad = std::find_if(added.begin(), added.end(),
                                       [&](double value) { return !std::isfinite(value) || value < least; });
      agree(comm_, [&] {
        if (bad == added.end()) return;
        throw InputError(fmt::format("{}: /{}[{}] is {}, which is {}; drop {} or fix the value", path_, name,
                                     first + static_cast<std::uint64_t>(bad - added.begin()), *bad,
                                     std::isfinite(*bad) ? "negative" : "not finite", flag));
      });
    });
  }

  /// Converts the times of the slice that was read last.
  void convert_serial_dates(Share rows) {
    Buffer<double>& times = collector_.edges().time;
    agree(comm_, [&] {
      for (double& time : Span<double>(times.data() + times.size() - rows.size(), rows.size())) {
        const std::optional<double> date = serial_date(time);
        if (!date)
          throw InputError(
              fmt::format("{}: time {} is no spreadsheet's date; drop --serial-dates", path_, time));
        time = *date;
      }
    });
  }

  /// A short text takes about as much as a number, and each row has an id.
  void survey_attributes(const std::vector<std::string>& names, std::uint64_t count) const {
    std::uint64_t columns = 1;
    for (const std::string& name : names)
      columns += store_.shape(fmt::format("{}/{}", hdf5::kAttributes, name)).width;
    collector_.survey()->add_attribute_bytes(even_share(count, comm_).size() * columns * sizeof(double));
  }

  /// A matrix of numbers becomes the columns NAME0, NAME1 and so on.
  void read_attribute(const std::string& name, std::uint64_t count,
                      std::vector<AttributeColumn>& columns) const {
    const std::string dataset = fmt::format("{}/{}", hdf5::kAttributes, name);
    const std::string label = is_ours() ? hdf5::unescape_name(name) : name;
    const ArrayShape shape = store_.shape(dataset);
    if (shape.type == Type::string || shape.rows != count || shape.width > kMostFields) {
      require_list(dataset, count);
      const StringList& texts =
          columns.emplace_back(AttributeColumn{label, false, {}, store_.read_strings(dataset)}).texts;
      agree(comm_, [&] { require_utf8({texts.bytes.data(), texts.bytes.size()}); });
      return;
    }
    const Buffer<double> values = store_.read_array<double>(dataset);
    for (std::size_t part = 0; part < shape.width; ++part) {
      AttributeColumn column{shape.width == 1 ? label : label + std::to_string(part), true, {}, {}};
      for (std::size_t item = part; item < values.size(); item += shape.width)
        column.numbers.push_back(values[item]);
      columns.push_back(std::move(column));
    }
  }

  std::string path_;
  GraphCollector& collector_;
  Communicator comm_;
  StoreReader store_;
  std::string source_;
  std::string target_;
  std::uint64_t rows_ = 0;
};

/// Reads the file at `paths[first]`, and the other shards if it is one. Names may be in any of them, so the
/// rows are renumbered only after the last. Returns the number of files read.
std::size_t read_shards(const std::vector<std::string>& paths, std::size_t first, GraphCollector& collector) {
  const std::uint64_t mark = collector.mark_rows();
  std::vector<std::pair<Buffer<VertexId>*, std::size_t>> tails;
  for (Buffer<VertexId>* ids : {&collector.edges().declared, &collector.graph().attributes.ids}) {
    tails.emplace_back(ids, ids->size());
  }
  Renumbering renumbering;
  TimeFormat format;
  std::uint64_t count = 1;
  for (std::uint64_t index = 0; index < count; ++index) {
    GraphFile file(paths[first + index], collector);
    const auto [shard, shards] = file.shard();
    if (index == 0) count = shards;
    if (shard != index || shards != count || count == 0 ||
        (index + 1 < count && first + index + 1 == paths.size())) {
      file.refuse(fmt::format("this is shard {} of {}, and shard {} is missing; give the whole folder",
                              shard + 1, shards, shard == index ? index + 2 : index + 1));
    }
    file.read_names(renumbering);
    format = file.read_edges();
    file.read_vertices();
    file.read_targets();
  }
  collector.end_file(paths[first], format);
  collector.renumber_rows(mark, renumbering);
  for (const auto& [ids, before] : tails) renumbering.apply({ids->data() + before, ids->size() - before});
  return count;
}

}  // namespace

KindHint read_hdf5_graph(const std::vector<std::string>& paths, GraphCollector& collector) {
  std::uint64_t rows = 0;
  std::vector<std::string> kinds;
  for (const std::string& path : paths) {
    const GraphFile file(path, collector);
    rows += file.my_rows().size();
    kinds.push_back(file.text_or_nothing(hdf5::kKind));
  }
  agree(collector.comm(), [&] { collector.reserve_rows(rows); });
  for (std::size_t next = 0; next < paths.size();) next += read_shards(paths, next, collector);
  collector.graph().facts.format = "HDF5";
  if (std::count(kinds.begin(), kinds.end(), name_of(GraphKind::bipartite)) > 0) return KindHint::bipartite;
  const auto* const kind = std::find(hdf5::kKindNames.begin(), hdf5::kKindNames.end(), kinds[0]);
  const bool agreed =
      kind != hdf5::kKindNames.end() && std::equal(kinds.begin() + 1, kinds.end(), kinds.begin());
  return agreed ? static_cast<KindHint>(kind - hdf5::kKindNames.begin()) : KindHint::none;
}

}  // namespace residua

#include "io/formats/edge_table.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "io/formats/formats.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// Turns the rows of one table into edges.
class EdgeParser {
 public:
  EdgeParser(const EdgeTable& table, GraphCollector& collector, const std::optional<MatrixSize>& size)
      : table_(table),
        collector_(collector),
        edges_(collector.edges()),
        size_(size),
        weights_(learn_numbers(table.weight)),
        times_(collector.options().text.date_order, learn_numbers(table.time)),
        ranges_(table.layout.columns.size(), Share{0, kTargetBit}) {
    for (const SampleRow& row : table.layout.sample) {
      if (table.time && *table.time < row.cells.size()) times_.learn(time_text(row.cells));
    }
    if (size && !ranges_.empty()) {
      ranges_[table.ends.source] = {1, size->rows + 1};
      ranges_[table.ends.target] = {1, size->columns + 1};
    }
    constexpr std::size_t kBatchValues = 2048;
    if (ranges_.size() >= 2 && !times_.format().dates()) integers_.resize(kBatchValues);
  }

  void parse(RecordReader& records) {
    // Trying the quick way costs a little, so after each miss it is left alone for some rows.
    constexpr int kRowsAfterMiss = 8;
    for (int slow_rows = 0;; --slow_rows) {
      if (slow_rows <= 0 && !integers_.empty()) {
        while (add_integer_rows(records)) {
        }
        slow_rows = kRowsAfterMiss;
      }
      if (!records.next()) return;
      if (is_data_row(table_.layout, records)) add_row(records);
    }
  }

  [[nodiscard]] TimeFormat time_format() const { return times_.format(); }

 private:
  /// A column's decimal mark is the one it shows, or else the one that other columns of numbers show.
  [[nodiscard]] NumberReader learn_numbers(std::optional<std::size_t> column) const {
    NumberReader numbers(collector_.options().text.decimal, table_.layout.dialect.separator);
    for (const bool own : {true, false}) {
      for (const SampleRow& row : table_.layout.sample) {
        for (std::size_t each = 0; column && each < row.cells.size(); ++each) {
          const bool is_endpoint = each == table_.ends.source || each == table_.ends.target;
          if (own ? each == *column : !is_endpoint) numbers.learn(row.cells[each]);
        }
      }
    }
    return numbers;
  }

  template <class Fields>
  std::string_view time_text(const Fields& fields) {
    const std::size_t column = *table_.time;
    if (column >= fields.size()) return {};
    if (!table_.time_spans_two || column + 1 == fields.size()) return fields[column];
    return joined_time_.assign(fields[column]).append(" ").append(fields[column + 1]);
  }

  bool add_integer_rows(RecordReader& records) {
    const std::size_t rows = records.next_integer_rows(ranges_, integers_);
    const auto append = [&](auto& values, std::size_t column) {
      values.resize(values.size() + rows);
      auto* added = values.data() + values.size() - rows;
      for (std::size_t row = 0; row < rows; ++row) {
        added[row] = static_cast<std::decay_t<decltype(*added)>>(integers_[row * ranges_.size() + column]);
      }
    };
    append(edges_.source, table_.ends.source);
    append(edges_.target, table_.ends.target);
    if (table_.weight) append(edges_.weight, *table_.weight);
    if (table_.time) append(edges_.time, *table_.time);
    return rows > 0;
  }

  VertexId endpoint(std::string_view name, std::size_t column) {
    if (name.empty()) {
      throw InputError(fmt::format("{} is empty, and an edge needs both ends; fill it in or remove the row",
                                   table_.layout.columns[column]));
    }
    const VertexId id = collector_.id_of(name);
    if (size_ && (id == 0 || id >= ranges_[column].last)) {
      throw InputError(
          fmt::format("{} is not a number from 1 to {}, as the size line requires; fix the row or the size",
                      shown(name), ranges_[column].last - 1));
    }
    return id;
  }

  void add_row(const RecordReader& record) {
    const double weight = table_.weight ? read_weight(cell_of(record, *table_.weight), weights_) : 0;
    const double time = table_.time ? times_.read(time_text(record.fields())) : 0;
    const char split = collector_.options().split;
    const std::size_t before = edges_.size();
    const ColumnPair ends = table_.ends;
    for_each_name(cell_of(record, ends.source), split, [&](std::string_view source_name) {
      const VertexId source = endpoint(source_name, ends.source);
      for_each_name(cell_of(record, ends.target), split, [&](std::string_view target_name) {
        edges_.target.push_back(endpoint(target_name, ends.target));
        edges_.source.push_back(source);
        if (table_.weight) edges_.weight.push_back(weight);
        if (table_.time) edges_.time.push_back(time);
      });
      if (edges_.size() - before > kMostEdgesPerRow) {
        throw InputError(
            fmt::format("--split makes more than the limit of {} edges of this row", kMostEdgesPerRow));
      }
      // A message with no recipients still has a sender.
      if (edges_.size() == before) edges_.declared.push_back(source);
    });
  }

  const EdgeTable& table_;
  GraphCollector& collector_;
  EdgeList& edges_;
  std::optional<MatrixSize> size_;
  NumberReader weights_;
  TimeReader times_;
  std::vector<Share> ranges_;
  std::vector<std::uint64_t> integers_;
  std::string joined_time_;
};

void record_facts(const EdgeTable& table, GraphCollector& collector) {
  const Cells& columns = table.layout.columns;
  ReadFacts& facts = collector.graph().facts;
  facts.format = table.layout.description();
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (column == table.ends.source) facts.source = columns[column];
    if (column == table.ends.target) facts.target = columns[column];
    if (column == table.weight) facts.weight = columns[column];
    if (column == table.time) facts.time = columns[column];
    const bool is_used = column == table.ends.source || column == table.ends.target ||
                         column == table.weight || column == table.time ||
                         (table.time_spans_two && column == *table.time + 1);
    if (!is_used) collector.note_unused(columns[column]);
  }
  if (const std::size_t titles = table.layout.title_lines; titles > 0) {
    collector.remark(fmt::format("{} title line{} skipped", titles, titles == 1 ? "" : "s"));
  }
}

/// This rank's share of the rows, judged by the length of the first ones, with some to spare.
std::uint64_t expected_rows(const TextInput& input, const Sample& sample) {
  if (sample.empty()) return 0;
  const std::uint64_t sample_bytes = sample.back().next.offset - sample.front().place.offset;
  const std::uint64_t rows = input.plain_bytes() * sample.size() / sample_bytes;
  return (rows + rows / 4) / static_cast<std::uint64_t>(input.comm().size());
}

/// KONECT's first line tells the kind, and SNAP's may.
KindHint hint_of(std::string_view head) {
  if (starts_with(head, "% bip")) return KindHint::bipartite;
  if (starts_with(head, "% sym")) return KindHint::undirected;
  return starts_with(head, "% asym") || starts_with(head, "# Directed graph") ? KindHint::directed
                                                                              : KindHint::none;
}

/// Some lists start with their numbers of vertices and edges, which look like an edge.
void refuse_counts_line(const TextInput& input, const TableLayout& layout, std::uint64_t rows) {
  constexpr std::uint64_t kTooManyForChance = 10;
  if (layout.has_header || layout.sample.empty() || rows <= kTooManyForChance) return;
  const Cells& first = layout.sample[0].cells;
  const std::optional<VertexId> vertices = integer_id(first[0]);
  if (!vertices || integer_id(first.back()) != rows - 1) return;
  const auto is_within = [&](const SampleRow& row) {
    return row.cells.size() > 1 && std::max(integer_id(row.cells[0]), integer_id(row.cells[1])) <= vertices;
  };
  if (std::all_of(layout.sample.begin() + 1, layout.sample.end(), is_within)) {
    input.refuse(layout.start.line,
                 "this line may count the vertices and edges, or be an edge; give --header yes to "
                 "skip it, or --header no to read it");
  }
}

}  // namespace

std::uint64_t read_edge_rows(TextInput& input, const EdgeTable& table, GraphCollector& collector,
                             const std::optional<MatrixSize>& size) {
  const std::uint64_t before = collector.rows();
  EdgeParser parser(table, collector, size);
  agree(input.comm(), [&] { collector.reserve_rows(expected_rows(input, table.layout.sample)); });
  input.start_at(table.layout.start, table.layout.dialect);
  while (input.next_block()) {
    collector.round([&] { input.parse_block([&](RecordReader& records) { parser.parse(records); }); });
    collector.spill();
  }
  record_facts(table, collector);
  if (!collector.graph().time_format.dates()) collector.graph().time_format = parser.time_format();
  return input.comm().sum(collector.rows() - before);
}

KindHint read_edge_table(TextInput& input, GraphCollector& collector) {
  const EdgeTable table = detect_edge_table(input, collector.options());
  const std::uint64_t rows = read_edge_rows(input, table, collector);
  if (collector.options().text.header == Choice::detect) refuse_counts_line(input, table.layout, rows);
  return hint_of(input.head());
}

}  // namespace residua

#include "io/formats/edge_table.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/plural.hpp"
#include "io/formats/edge_doubts.hpp"
#include "io/formats/edge_parser.hpp"
#include "io/formats/formats.hpp"
#include "io/text/stray_rows.hpp"

namespace residua {
namespace {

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
                         column == table.weight || (table.time && column - *table.time < table.time_width);
    if (!is_used) collector.note_unused(columns[column]);
  }
  if (const std::size_t titles = table.layout.title_lines; titles > 0) {
    collector.remark(plural(titles, "title line") + " skipped");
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
  collector.end_file(input.name(), parser.times().format());
  if (const std::uint64_t totals = input.comm().sum(parser.totals()); totals > 0)
    collector.remark(totals_remark(totals));
  return input.comm().sum(collector.rows() - before);
}

KindHint EdgeTableReader::read(TextInput& input, GraphCollector& collector) {
  EdgeTable table = detect_edge_table(input, collector.options());
  if (earlier_) refuse_unlike_tables(input, table, *earlier_, earlier_name_, collector.options());
  const std::uint64_t rows = read_edge_rows(input, table, collector);
  if (collector.options().text.header == Choice::detect) refuse_counts_line(input, table.layout, rows);
  if (table.layout.columns.size() < 2) return hint_of(input.head());
  if (table.layout.has_header ? !earlier_ || !earlier_->layout.has_header : !earlier_ && rows > 0) {
    earlier_ = std::move(table);
    earlier_name_ = input.name();
  }
  return hint_of(input.head());
}

}  // namespace residua

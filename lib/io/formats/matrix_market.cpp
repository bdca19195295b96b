#include <fmt/format.h>

#include <algorithm>

#include "io/formats/edge_table.hpp"
#include "io/formats/formats.hpp"

namespace residua {
namespace {

constexpr Dialect kMatrixDialect{' ', Dialect::Comments::all};

/// The first line in lower case if it is the banner, which some files start with one % only.
std::string banner_of(std::string_view head) {
  head = trimmed(head);
  const std::string line = lower_case(head.substr(0, head.find_first_of("\r\n")));
  const std::size_t first_word = line.find_first_not_of("% ");
  const bool is_banner = first_word > 0 && first_word != std::string::npos &&
                         starts_with(line.substr(first_word), "matrixmarket");
  return is_banner ? line : "";
}

/// The first row, if it is a size line and not an entry. Where both have three numbers, it is one if the
/// entries bear out its count or its bounds; without a banner, they must bear out both.
std::optional<MatrixSize> size_line(const TextInput& input, const Sample& rows, bool has_banner) {
  if (rows.empty() || rows[0].cells.size() != 3) return std::nullopt;
  const Cells& cells = rows[0].cells;
  if (!std::all_of(cells.begin(), cells.end(), [](const std::string& cell) { return integer_id(cell); }))
    return std::nullopt;
  const MatrixSize size{*integer_id(cells[0]), *integer_id(cells[1]), *integer_id(cells[2])};
  const bool bounds_hold = std::all_of(rows.begin() + 1, rows.end(), [&](const SampleRow& row) {
    return row.cells.size() < 2 ||
           (integer_id(row.cells[0]) <= size.rows && integer_id(row.cells[1]) <= size.columns);
  });
  const std::uint64_t seen = rows.size() - 1;
  const bool count_holds = input.head_is_all() ? size.entries == seen : size.entries >= seen;
  const bool differs = seen > 0 && usual_width(rows, 1) != 3;
  if (!has_banner) {
    const bool may_be_matrix =
        ends_with(input.content_name(), ".mtx") ? count_holds || differs : differs && count_holds;
    return bounds_hold && may_be_matrix ? std::optional(size) : std::nullopt;
  }
  const bool is_pattern = banner_of(input.head()).find("pattern") != std::string::npos;
  const bool may_hold_entries =
      static_cast<double>(size.rows) * static_cast<double>(size.columns) >= static_cast<double>(size.entries);
  const bool is_square = size.rows == size.columns && may_hold_entries;
  const bool is_size = differs || (is_pattern && seen == 0) || (count_holds && (bounds_hold || is_square)) ||
                       (bounds_hold && seen > 0 && may_hold_entries);
  return is_size ? std::optional(size) : std::nullopt;
}

TableLayout layout_of(Sample entries, TextPlace start) {
  TableLayout layout;
  layout.dialect = kMatrixDialect;
  layout.start = start;
  layout.columns = {"source", "target", "weight", "imaginary part"};
  layout.columns.resize(entries.empty() ? 3 : std::clamp<std::size_t>(usual_width(entries), 2, 4));
  layout.sample = std::move(entries);
  return layout;
}

}  // namespace

bool is_matrix_market(const TextInput& input) {
  if (!banner_of(input.head()).empty()) return true;
  const Sample top = sample_rows(input.head(), kMatrixDialect, 2);
  const bool may_be_size = top.size() == 2 && top[0].cells.size() == 3 &&
                           (top[1].cells.size() == 2 || ends_with(input.content_name(), ".mtx"));
  return may_be_size && size_line(input, sample_rows(input.head(), kMatrixDialect), false);
}

KindHint read_matrix_market(TextInput& input, GraphCollector& collector) {
  const std::string banner = banner_of(input.head());
  const auto says = [&](const char* word) { return banner.find(word) != std::string::npos; };
  if (says("array")) input.refuse(1, "this is a dense Matrix Market array; write it in coordinate format");

  Sample rows = sample_rows(input.head(), kMatrixDialect);
  const std::optional<MatrixSize> size = size_line(input, rows, true);
  const TextPlace start = size ? rows[0].next : TextPlace{};
  const std::uint64_t size_line_number = size ? rows[0].place.line : 0;
  if (size) rows.erase(rows.begin());

  ReadOptions options;
  options.weight = collector.options().weight == "value" ? "weight" : collector.options().weight;
  options.time = collector.options().time;
  const EdgeTable table = choose_edge_columns(input, layout_of(std::move(rows), start), options);
  const std::uint64_t entries = read_edge_rows(input, table, collector, size);
  ReadFacts& facts = collector.graph().facts;
  facts.format = "Matrix Market";
  facts.source = facts.target = "";

  const bool is_rectangular = size && size->rows != size->columns;
  if (!size) {
    collector.remark("no size line");
  } else if (entries != size->entries) {
    input.refuse(size_line_number,
                 fmt::format("the size line promises {} entries, and the file has {}; fetch the file again "
                             "if it is cut short, or put % before this line",
                             size->entries, entries));
  } else {
    collector.declare_numbered(size->rows, entries, input.name());
    if (is_rectangular || collector.options().kind == GraphKind::bipartite)
      collector.declare_numbered(size->columns, entries, input.name(), kTargetBit);
  }
  if (is_rectangular) return KindHint::bipartite;
  return says("symmetric") || says("hermitian") ? KindHint::undirected : KindHint::none;
}

}  // namespace residua

#include "io/vertex_groups.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>

#include "core/error.hpp"
#include "graph/attributes.hpp"
#include "io/csv.hpp"
#include "io/formats/formats.hpp"
#include "io/text/sample.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

using Names = std::vector<std::string>;
using Group = std::vector<GroupMember>;

/// Every rank holds the whole file.
constexpr std::uint64_t kMostCells = std::uint64_t{1} << 24;

struct Start {
  TextPlace place;
  char separator;
  bool is_table;
};

/// A table starts at its header, which names the column "vertex" and may have a title above it.
Start find_start(std::string_view head) {
  constexpr std::string_view kSeparators = "\t,; ";
  std::string present;
  std::copy_if(kSeparators.begin(), kSeparators.end(), std::back_inserter(present),
               [&](char separator) { return separator == ' ' || head.find(separator) != kNone; });
  for (const char separator : present) {
    // Between blanks, a title could pass for the header.
    const Sample rows = sample_rows(head, {separator}, separator == ' ' ? 1 : kMostTitleLines + 1);
    for (const SampleRow& row : rows) {
      const bool may_be_header = row.cells.size() > 1 || row.place.offset == rows[0].place.offset;
      if (may_be_header && column_index(row.cells, "vertex") < row.cells.size())
        return {row.place, separator, true};
    }
  }
  return {{}, present[0], false};
}

/// Collective. The records in the file's order, on every rank.
std::vector<Names> read_records(TextInput& input, char separator) {
  std::vector<Names> records;
  std::uint64_t total = 0;
  while (input.next_block()) {
    StringList cells;
    std::vector<std::uint64_t> widths;
    agree(input.comm(), [&] {
      input.parse_block([&](RecordReader& reader) {
        while (reader.next()) {
          for (const std::string_view field : reader.fields()) cells.push_back(field);
          widths.push_back(reader.fields().size());
        }
      });
    });
    total += input.comm().sum<std::uint64_t>(cells.size());
    if (total > kMostCells)
      input.refuse(0, "it has more than " + std::to_string(kMostCells) + " cells; list fewer groups");
    const StringList all = gather_strings(input.comm(), cells);
    std::size_t next = 0;
    for (const std::uint64_t width : input.comm().gather_all(widths)) {
      Names& record = records.emplace_back();
      // Between commas, the reader has removed the guard already.
      for (; record.size() < width; ++next)
        record.emplace_back(separator == ',' ? all[next] : without_formula_guard(all[next]));
    }
  }
  return records;
}

/// Other words are left alone: a table of people may well have their jobs under "role".
GroupMember::Role role_named(const std::string& word) {
  const std::string lower = lower_case(word);
  return lower == "source"   ? GroupMember::Role::source
         : lower == "target" ? GroupMember::Role::target
                             : GroupMember::Role::any;
}

std::vector<Group> group_lines(std::vector<Names> lines) {
  const bool is_one_group =
      std::all_of(lines.begin(), lines.end(), [](const Names& line) { return line.size() == 1; });
  std::vector<Group> groups;
  for (Names& line : lines) {
    if (groups.empty() || !is_one_group) groups.emplace_back();
    for (std::string& name : line) groups.back().push_back({std::move(name)});
  }
  return groups;
}

std::vector<Group> group_rows(std::vector<Names> records) {
  const Names header = records.front();
  std::map<Names, std::size_t> places;
  std::vector<Group> groups;
  for (auto row = records.begin() + 1; row != records.end(); ++row) {
    // A column that the header lacks is read from an empty cell past the end.
    row->resize(header.size());
    row->emplace_back();
    Names key;
    for (const char* column : {"group", "set", "rank", "time"})
      key.push_back((*row)[column_index(header, column)]);
    const std::size_t place = places.emplace(key, groups.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(
        {(*row)[column_index(header, "vertex")], role_named((*row)[column_index(header, "role")])});
  }
  return groups;
}

}  // namespace

std::vector<Group> read_vertex_groups(const Communicator& comm, const std::string& path) {
  TextInput input(comm, path, "");
  const bool is_text_result = input.head().find("expected edges  ") != kNone;
  if (is_text_result || starts_with(input.head(), "{\n") || starts_with(input.head(), "\x89HDF")) {
    input.refuse(
        0, "groups cannot be read from a result in text, JSON or HDF5; list the sets with --format csv");
  }
  require_text(input);
  const Start start = find_start(input.head());
  input.start_at(start.place, {start.separator});
  std::vector<Names> records = read_records(input, start.separator);
  std::vector<Group> groups =
      start.is_table ? group_rows(std::move(records)) : group_lines(std::move(records));
  const auto is_blank = [](const GroupMember& member) { return member.name.empty(); };
  for (Group& group : groups) group.erase(std::remove_if(group.begin(), group.end(), is_blank), group.end());
  groups.erase(std::remove_if(groups.begin(), groups.end(), std::mem_fn(&Group::empty)), groups.end());
  return groups;
}

}  // namespace residua

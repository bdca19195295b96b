#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/html/markup.hpp"
#include "report/page_parts.hpp"
#include "report/pages/pages.hpp"

namespace residua {
namespace {

struct Phase {
  std::string_view key;
  const char* name;
  bool inner;
};

/// Each is followed by those that it includes.
constexpr std::array kPhases = {Phase{"load", "Reading", false},
                                Phase{"prepare", "Preparing", false},
                                Phase{"fit", "fitting the model", true},
                                Phase{"partition", "partitioning", true},
                                Phase{"redistribute", "redistributing", true},
                                Phase{"solve", "Solving", false},
                                Phase{"eigensolver", "eigensolver", true},
                                Phase{"simulate", "simulating", true},
                                Phase{"write", "Writing", false}};

/// Smaller shares of the total get no bar.
constexpr double kLeastShare = 0.002;

/// The keys that `add_run` shows.
constexpr std::array<std::string_view, 5> kRunKeys = {"seconds", "peak_memory_bytes", "products", "run",
                                                      "partition"};

Breakdown breakdown_of(Stored seconds) {
  const double total = seconds["total"].number();
  Breakdown breakdown{"s"};
  double rest = total;
  for (const Phase& phase : kPhases) {
    const double amount = seconds[phase.key].number();
    if (!(amount > kLeastShare * total)) continue;
    breakdown.parts.push_back({phase.name, amount, phase.inner});
    if (!phase.inner) rest -= amount;
  }
  if (rest > kLeastShare * total) breakdown.parts.push_back({"The rest", rest});
  return breakdown;
}

/// A field for each value, however deep it lies in records.
void add_leaves(Document& page, const std::string& key, Stored value) {
  for (const auto& [name, field] : value.fields())
    add_leaves(page, key.empty() ? name : key + ": " + name, Stored(field));
  const bool is_leaf = !value.text().empty() || !value.list().empty();
  if (is_leaf) page.add(key, value.value());
}

ResultTable table_of(Stored rows) {
  ResultTable table;
  for (const auto& field : rows[0].fields()) table.columns.push_back({field.first});
  for (std::size_t place = 0; place < std::min(rows.list().size(), kRowsOnPage); ++place) {
    const Stored row = rows[place];
    List cells;
    for (const ResultColumn& column : table.columns) cells.push_back(row[column.key].value());
    table.add_row(std::move(cells));
  }
  return table;
}

}  // namespace

void add_plain_result(Document& page, Stored result) {
  for (const auto& [key, value] : result.fields()) {
    if (std::find(kRunKeys.begin(), kRunKeys.end(), key) != kRunKeys.end()) continue;
    const Stored stored(value);
    if (stored[0].fields().empty()) {
      add_leaves(page, key, stored);
      continue;
    }
    page.show(Section{"", stored.list().size() > kRowsOnPage
                              ? fmt::format("The first {} rows of {}:", kRowsOnPage, key)
                              : key + ":"});
    page.add(table_of(stored));
  }
}

void add_run(Document& page, Stored result) {
  const Stored run = result["run"];
  const Stored seconds = result["seconds"];
  const double products = result["products"].number();
  const double checkpoints = seconds["checkpoint"].number();
  page.show(Section{
      "Where the time went",
      fmt::format(
          "{} s on {}, with at most {} MB on any.{}{}", readable(seconds["total"].number()),
          counted(run["ranks"].number(), "rank"), readable(result["peak_memory_bytes"].number() / 1e6),
          products > 0 ? fmt::format(" {} with a vector.", counted(products, "product")) : "",
          checkpoints > 0 ? fmt::format(" Checkpoints took {} s of the time.", readable(checkpoints)) : "")});
  page.show(breakdown_of(seconds));
  page.show(Section{"The record of the run", "", true});
  for (const auto& [key, value] : run.fields()) {
    if (key != "settings" && key != "phases") add_leaves(page, key, Stored(value));
  }
  add_leaves(page, "partition", result["partition"]);
  add_leaves(page, "seconds", seconds);
  page.show(Section{"Settings", "", true});
  add_leaves(page, "", run["settings"]);
}

}  // namespace residua

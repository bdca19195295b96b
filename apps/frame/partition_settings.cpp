#include "apps/frame/partition_settings.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "pipeline/ranges.hpp"
#include "report/results/partition_results.hpp"

namespace residua {
namespace {

Words partition_names() {
  Words names = {"auto"};
  for (const MethodEntry& entry : partition_methods()) names.emplace_back(entry.name);
  return names;
}

void read_partition(const std::string& word, PlacementSettings& placement) {
  placement.method = method_named(word);
  if (placement.method || word == "auto") return;
  std::error_code absent;
  if (!std::filesystem::exists(word, absent)) {
    const std::string nearest = suggestion(word, partition_names());
    throw InputError(fmt::format(
        "\"{}\" is neither a method nor a file{}", word,
        nearest.empty() ? fmt::format("; the methods are {}", fmt::join(partition_names(), ", ")) : nearest));
  }
  placement.file = word;
}

}  // namespace

void add_partition_settings(Command& command) {
  Settings& settings = command.settings;
  auto& placement = settings.make<PlacementSettings>();
  settings.group("Partitioning", [&] {
    settings.add_custom("partition", "METHOD|FILE", {"auto"},
                        fmt::format("How vertices are spread over ranks: {}, or what partition -o wrote",
                                    fmt::join(partition_names(), ", ")),
                        [&placement](const Setting& self) { read_partition(self.words[0], placement); });
    settings.add_choice("layout", placement.layout, layout_choices<std::optional<Layout>>(),
                        "How nonzeros are spread: 2d, unless a saved partition is for 1d");
    settings.add("expected-products", placement.expected_products,
                 "How many products a partition will serve, which decides whether it pays; 0 if not known");
  });
  settings.limit(ranges_of(placement));
  command.run = [&placement, run = std::move(command.run)](Job& job) {
    job.placement = std::make_shared<Placement>(placement);
    Outcome outcome = run(job);
    add_placement(outcome.document, job.placement->report());
    return outcome;
  };
}

}  // namespace residua

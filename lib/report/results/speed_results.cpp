#include "report/results/speed_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/plural.hpp"

namespace residua {
namespace {

const char* basis_of(bool measured) { return measured ? "measured" : "modelled"; }

Value known_count(double number) {
  return number < 0x1p62 ? Value(static_cast<std::int64_t>(number)) : Value();
}

std::string spell(const BreakEven& point) {
  const Interval& products = point.products;
  if (point.verdict == Verdict::baseline) return "baseline";
  if (point.verdict == Verdict::never_pays) return "never pays";
  if (point.verdict == Verdict::unclear) return fmt::format("unclear ({:.0f} to never)", products.low);
  if (std::isnan(products.low)) return fmt::format("{:.0f}", products.value);
  return fmt::format("{:.0f} ({:.0f} to {:.0f})", products.value, products.low, products.high);
}

ResultTable trial_table(std::string key, Formats formats, bool growth) {
  const Formats for_growth = growth ? kEverywhere : kInData;
  const Formats for_methods = growth ? kInData : kEverywhere;
  return {std::move(key),
          {{"experiment", "", kInCsv},
           {"basis", "", kInData},
           {"parts"},
           {"method", "", for_methods},
           {"layout", "", for_methods},
           {"fraction", "", for_growth},
           {"upkeep", "", for_growth},
           {"volume", "", kInData},
           {"volume_saved", "", kEverywhere, 3},
           {"max_volume", "", kInData},
           {"max_messages", "", kInData},
           {"imbalance", "", kEverywhere, 3},
           {"vector_imbalance", "", kInData},
           {"measured_partition_seconds", "", kInData},
           {"setup_seconds", "", for_methods, 3},
           {"setup_seconds_low", "", kInData},
           {"setup_seconds_high", "", kInData},
           {"product_seconds", "", kEverywhere, 3},
           {"product_seconds_low", "", kInData},
           {"product_seconds_high", "", kInData},
           {"speedup", "", kEverywhere, 3},
           {"verdict", "", kInData},
           {"break_even_products", "", kInData},
           {"break_even_low", "", kInData},
           {"break_even_high", "", kInData},
           {"break_even", "", kInText}},
          formats};
}

List trial_row(const PartitionTrial& trial) {
  constexpr std::array<const char*, 4> kVerdicts = {"baseline", "pays", "unclear", "never pays"};
  const Interval& products = trial.break_even.products;
  return {trial.upkeep.empty() ? "methods" : "growth",
          basis_of(trial.measured),
          trial.parts,
          std::string(method_entry(trial.method).name),
          std::string(name_of(trial.layout)),
          trial.fraction,
          trial.upkeep.empty() ? Value() : Value(trial.upkeep),
          trial.cost.volume,
          trial.volume_saved,
          trial.cost.max_volume,
          trial.cost.max_messages,
          trial.cost.imbalance,
          trial.cost.vector_imbalance,
          trial.partition_seconds,
          trial.setup_seconds.value,
          known(trial.setup_seconds.low),
          known(trial.setup_seconds.high),
          trial.product_seconds.value,
          known(trial.product_seconds.low),
          known(trial.product_seconds.high),
          trial.speedup,
          kVerdicts.at(static_cast<std::size_t>(trial.break_even.verdict)),
          known_count(products.value),
          known_count(products.low),
          known_count(products.high),
          spell(trial.break_even)};
}

/// One table of the trials for JSON, and one for text with each basis.
void add_trials(Document& document, const std::vector<PartitionTrial>& trials, bool growth,
                const std::string& subject, int ranks) {
  ResultTable all = trial_table(growth ? "growth" : "methods", kInJson, growth);
  for (const bool measured : {true, false}) {
    ResultTable some = trial_table(all.key, kInText, growth);
    for (const PartitionTrial& trial : trials) {
      if (trial.measured == measured) some.add_row(trial_row(trial));
    }
    if (some.rows.empty()) continue;
    all.rows.insert(all.rows.end(), some.rows.begin(), some.rows.end());
    document.say(subject + (measured ? fmt::format(", with times measured on {} (95% intervals):",
                                                   plural(static_cast<unsigned>(ranks), "rank"))
                                     : ", with exact counts and modelled times:"));
    document.add(std::move(some));
  }
  document.add(std::move(all));
}

void add_machine(Document& document, const MachineStudy& machine) {
  const MachineModel& model = machine.model;
  document.add("model",
               Record{{"latency_seconds", model.latency_seconds},
                      {"latency_source", machine.latency_source},
                      {"bytes_per_second", model.bytes_per_second},
                      {"bandwidth_source", machine.bandwidth_source},
                      {"seconds_per_nonzero", model.seconds_per_nonzero},
                      {"nonzero_source", "measured"},
                      {"vectors_per_panel", model.vectors_per_panel},
                      {"measured_latency_seconds", known(machine.measured_latency_seconds)},
                      {"measured_bytes_per_second", known(machine.measured_bytes_per_second)}},
               kInJson);
  document.say(
      fmt::format("The model has a latency of {:.3g} s ({}), {:.3g} bytes/s for each rank ({}), and {:.3g} s "
                  "for each nonzero and vector (measured).",
                  model.latency_seconds, machine.latency_source, model.bytes_per_second,
                  machine.bandwidth_source, model.seconds_per_nonzero));
}

}  // namespace

Document describe_amortization(const AmortizationResult& result) {
  Document document;
  add_trials(document, result.methods, false, "Each method against the random partition in 2D", result.ranks);
  const std::string method(result.growth.empty() ? "" : method_entry(result.growth[0].method).name);
  add_trials(document, result.growth, true,
             fmt::format("The whole graph under a {} partition of its first edges", method), result.ranks);
  ResultTable both = trial_table("trials", kInCsv, false);
  for (const auto* trials : {&result.methods, &result.growth}) {
    for (const PartitionTrial& trial : *trials) both.add_row(trial_row(trial));
  }
  document.add(std::move(both));
  document.say("A product is with one vector, and the break-even point counts products.");
  add_machine(document, result.machine);
  if (result.ranks == 1)
    document.say("One rank has nothing to partition. To measure the methods, run on as many ranks as parts.");
  if (result.machine.oversubscribed) document.say(kOversubscribed);
  document.add("oversubscribed", result.machine.oversubscribed, kInJson);
  document.add("vertices", result.counts.vertices, kInJson);
  document.add("edges", result.counts.edges, kInJson);
  return document;
}

Document describe_scaling(const ScalingResult& result) {
  ResultTable table{"points",
                    {{"kind"},
                     {"basis"},
                     {"setup", "", kInData},
                     {"ranks"},
                     {"oversubscribed", "", kInData},
                     {"vertices", "", kInData},
                     {"edges"},
                     {"volume"},
                     {"max_messages", "", kInData},
                     {"seconds", "", kEverywhere, 3},
                     {"seconds_low", "", kInData},
                     {"seconds_high", "", kInData},
                     {"products", "", kInData},
                     {"seconds_per_product", "", kEverywhere, 3},
                     {"speedup", "", kEverywhere, 3},
                     {"efficiency", "", kEverywhere, 3}}};
  for (const ScalingPoint& point : result.points) {
    table.add_row({point.kind == ScalingKind::strong ? "strong" : "weak", basis_of(point.measured),
                   point.setup, point.ranks, point.oversubscribed, point.vertices, point.edges, point.volume,
                   point.max_messages, known(point.seconds.value), known(point.seconds.low),
                   known(point.seconds.high), known_count(point.products), known(point.seconds_per_product),
                   known(point.speedup), known(point.efficiency)});
  }
  Document document;
  document.add(std::move(table));
  document.say(
      "Speed-up is in edges multiplied per second, against the fewest ranks of the same kind, basis and "
      "settings.");
  if (result.machine) add_machine(document, *result.machine);
  if (std::any_of(result.points.begin(), result.points.end(),
                  [](const ScalingPoint& point) { return point.oversubscribed; }))
    document.say(kOversubscribed);
  return document;
}

}  // namespace residua

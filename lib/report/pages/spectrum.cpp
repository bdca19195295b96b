#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pipeline/statistics.hpp"
#include "report/html/markup.hpp"
#include "report/pages/pages.hpp"
#include "report/pages/sets.hpp"

namespace residua {
namespace {

using Mark = ChartSeries::Mark;

constexpr std::size_t kMostTicks = 8;
constexpr std::size_t kTrackedEigenvalues = 6;

Chart scatter_chart(Stored spectrum, const std::vector<std::size_t>& numbers) {
  const auto axis = [&](std::size_t index) {
    return ChartAxis{"Eigenvector " + spectrum["vectors"][index].text()};
  };
  Chart chart{
      "Eigenvector scatter",
      "Each vertex in the two eigenvectors that hold most of the best sets. A set that these vectors show "
      "lies apart from the crowd; one found by another lead may lie within it.",
      axis(0),
      axis(1),
      {{"all vertices", {}, Mark::cloud}}};
  for (const Stored crowd : spectrum["crowds"].items())
    chart.series[0].points.push_back(
        {crowd[0].number(), crowd[1].number(), kUnset, kUnset, "", crowd[2].number()});
  for (const Stored member : spectrum["members"].items()) {
    const std::size_t set = member["rank"].count() - 1;
    if (set >= numbers.size() || numbers[set] == 0) continue;
    const std::string name = fmt::format("set {}", numbers[set]);
    if (chart.series.back().name != name)
      chart.series.push_back({name, {}, Mark::dots, false, numbers[set] - 1});
    chart.series.back().points.push_back({member["x"].number(), member["y"].number(), kUnset, kUnset,
                                          fmt::format("{} ({})", member["vertex"].text(), name)});
  }
  return chart;
}

Chart eigenvalues_in_time(Stored result) {
  const Stored steps = result["steps"];
  Chart chart{
      "The largest eigenvalues at each step", "", step_axis(result), {"Eigenvalue"}, {}, Chart::Shape::wide};
  for (std::size_t step = 0; step < steps.list().size(); ++step) {
    const Stored values = steps[step]["eigenvalues"];
    for (std::size_t pair = 0; pair < std::min(values.list().size(), kTrackedEigenvalues); ++pair) {
      if (pair == chart.series.size()) chart.series.push_back({fmt::format("eigenvalue {}", pair + 1)});
      chart.series[pair].points.push_back({static_cast<double>(step), values[pair].number()});
    }
  }
  return chart;
}

}  // namespace

Chart spectrum_chart(Stored values, Stored residuals) {
  const std::size_t count = values.list().size();
  Chart chart{"Spectrum", "", {"Rank"}, {"Eigenvalue"}, {{"", {}, Mark::dots}}};
  for (std::size_t pair = 0; pair < count; ++pair) {
    const double value = values[pair].number();
    const double reach = std::abs(value) * residuals[pair].number();
    const auto rank = static_cast<double>(pair + 1);
    chart.series[0].points.push_back({rank, value, value - reach, value + reach,
                                      fmt::format("{}: {}, residual {}", rank, readable(value, 5),
                                                  readable(residuals[pair].number(), 2))});
    if (count <= kMostTicks) chart.x.ticks.emplace_back(rank, readable(rank));
  }
  return chart;
}

void add_spectrum(Document& page, Stored result, const std::vector<std::size_t>& numbers,
                  const std::string& where) {
  const Stored spectrum = result["spectrum"];
  if (!spectrum.exists()) {
    return page.show(
        Section{"", "This result holds no eigenvalues or eigenvectors, so there is no spectrum to show."});
  }
  const bool seeds = result["run"]["settings"]["statistic"].text() == kDefaultStatistic;
  page.show(
      Section{"What the eigenvectors saw" + where,
              seeds ? "The search starts from rough eigenvectors of the residual A − E[A], scaled by degree. "
                      "They only say where to look: the evidence comes from the edges."
                    : "The statistic comes from these eigenpairs of the residual A − E[A]."});
  Chart chart = spectrum_chart(spectrum["eigenvalues"], spectrum["residuals"]);
  chart.caption =
      "The largest eigenvalues, as far as they were solved: each whisker spans the residual, and holds a "
      "true eigenvalue. One that stands clear of the rest often belongs to a set.";
  page.show(std::move(chart));
  if (!spectrum["crowds"].list().empty()) page.show(scatter_chart(spectrum, numbers));
}

void add_eigenvalues(Document& page, Stored result) {
  const Stored values = result["eigenvalues"];
  if (values.list().empty()) return;
  const bool in_time = result["steps"].exists();
  page.show(Headline{fmt::format("The largest eigenvalue of the residual is {}{}.",
                                 readable(values[0].number(), 5), in_time ? " at the last step" : ""),
                     result["converged"].is_true() ? "" : "The solver did not converge."});
  if (in_time) page.show(eigenvalues_in_time(result));
  page.show(spectrum_chart(values, result["residuals"]));
}

}  // namespace residua

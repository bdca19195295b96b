// Dots, ticks and text are placed by percentages. Lines go in a second picture that is stretched over the
// first, with strokes that do not scale. So a chart fits any width without a script.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/html/figures.hpp"
#include "report/html/markup.hpp"
#include "report/html/ruler.hpp"

namespace residua {
namespace {

using Mark = ChartSeries::Mark;

/// The stretched picture is this many units wide and high.
constexpr double kUnits = 2000;
constexpr std::size_t kShades = 5;
constexpr std::size_t kMostDotsOnLine = 60;
constexpr std::size_t kMostLettersBeside = 16;
constexpr std::size_t kMostLettersBelow = 26;
constexpr std::size_t kMostLettersAtEnd = 6;
constexpr std::size_t kMostNoteLetters = 200;

struct Spot {
  double x;
  double y;
};

double distance_from_chord(const Spot& spot, const Spot& from, const Spot& to) {
  const double across = to.x - from.x;
  const double down = to.y - from.y;
  const double along =
      ((spot.x - from.x) * across + (spot.y - from.y) * down) / std::max(across * across + down * down, 1e-9);
  const double share = std::clamp(along, 0.0, 1.0);
  return std::hypot(spot.x - from.x - share * across, spot.y - from.y - share * down);
}

/// Path data within a unit of the line through `spots`, by the method of Douglas and Peucker.
std::string path_through(const std::vector<Spot>& spots) {
  if (spots.empty()) return {};
  std::string path = fmt::format("M{:.0f} {:.0f}", spots[0].x, spots[0].y);
  std::size_t first = 0;
  for (std::vector<std::size_t> ends = {spots.size() - 1}; !ends.empty();) {
    const std::size_t last = ends.back();
    double furthest = 1;
    std::size_t corner = last;
    for (std::size_t index = first + 1; index < last; ++index) {
      const double distance = distance_from_chord(spots[index], spots[first], spots[last]);
      if (distance <= furthest) continue;
      furthest = distance;
      corner = index;
    }
    if (corner != last) {
      ends.push_back(corner);
      continue;
    }
    path += fmt::format(" {:.0f} {:.0f}", spots[last].x, spots[last].y);
    first = last;
    ends.pop_back();
  }
  return path;
}

/// The least distance between two neighbouring bars, or 1.
double bar_pitch(const Chart& chart) {
  std::set<double> positions;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      if (series.mark == Mark::bars && std::isfinite(point.x)) positions.insert(point.x);
    }
  }
  double pitch = kUnset;
  double previous = kUnset;
  for (const double position : positions)
    pitch = std::fmin(pitch, position - std::exchange(previous, position));
  return std::isnan(pitch) ? 1 : pitch;
}

std::vector<double> extent_of(const Chart& chart, bool vertical) {
  const double half_bar = bar_pitch(chart) / 2;
  std::vector<double> values;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      if (vertical) {
        values.insert(values.end(), {point.y, point.low, point.high, series.mark == Mark::bars ? 0 : kUnset});
      } else {
        const double reach = series.mark == Mark::bars ? half_bar : 0;
        values.insert(values.end(), {point.x - reach, point.x + reach});
      }
    }
  }
  return values;
}

class Plot {
 public:
  explicit Plot(const Chart& chart)
      : chart_(chart),
        x_(chart.x, extent_of(chart, false)),
        y_(chart.y, extent_of(chart, true)),
        pitch_(bar_pitch(chart)) {}

  void add(const ChartSeries& series, const std::string& style) {
    if (series.mark == Mark::cloud) return add_cloud(series);
    if (series.mark == Mark::bars) {
      marks_ += html_element("g", style, bars(series) + whiskers(series));
      return;
    }
    if (series.mark != Mark::dots) lines_ += html_element("g", style, line(series));
    if (series.mark == Mark::dots ||
        (series.mark == Mark::line_and_dots && series.points.size() <= kMostDotsOnLine))
      marks_ += html_element("g", style, whiskers(series) + dots(series));
  }

  [[nodiscard]] std::string html() const {
    std::size_t letters = 1;
    for (const auto& tick : y_.ticks()) letters = std::max(letters, letters_in(tick.second));
    return fmt::format(
        R"(<div class="plot" style="--letters:{0}" role="img" aria-label="{1}"><svg class="axes">{2}</svg>)"
        R"(<svg class="lines" viewBox="0 0 {3} {3}" preserveAspectRatio="none">{4}</svg>)"
        R"(<svg class="marks">{5}</svg></div>)",
        std::min(letters, kMostLettersBeside), html_text(chart_.title), axes(), kUnits, lines_, marks_);
  }

 private:
  [[nodiscard]] double left(double x) const { return 100 * x_.place(x); }
  [[nodiscard]] double top(double y) const { return 100 * (1 - y_.place(y)); }
  /// An end that a log scale cannot place lies below it.
  [[nodiscard]] double top_within(double y) const { return std::fmax(0, std::fmin(100, top(y))); }
  [[nodiscard]] bool shows(const ChartPoint& point) const {
    return is_within(x_.place(point.x)) && is_within(y_.place(point.y));
  }
  [[nodiscard]] static bool has_interval(const ChartPoint& point) { return point.low < point.high; }
  [[nodiscard]] static Spot spot_at(double left, double top) {
    return {std::clamp(left / 100, -100.0, 100.0) * kUnits, std::clamp(top / 100, -100.0, 100.0) * kUnits};
  }

  [[nodiscard]] static std::string hover(const ChartSeries& series, const ChartPoint& point) {
    const std::string usual = fmt::format("{}{}{}, {}", series.name, series.name.empty() ? "" : ": ",
                                          readable(point.x, 4), readable(point.y, 4));
    return html_element("title", "",
                        html_text(shortened(point.note.empty() ? usual : point.note, kMostNoteLetters)));
  }

  [[nodiscard]] std::string axes() const {
    std::string markup;
    for (const auto& [value, label] : y_.ticks()) {
      markup += fmt::format(
          R"(<line x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/><text class="y" x="-7" y="{0:.2f}%">{1}</text>)",
          top(value), html_text(shortened(label, kMostLettersBeside)));
    }
    for (const auto& [value, label] : x_.ticks()) {
      const bool sticks_out = left(value) > 90 && letters_in(label) > kMostLettersAtEnd;
      markup += fmt::format(
          R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/><text x="{0:.2f}%" y="100%" dy="17"{2}>{1}</text>)",
          left(value), html_text(shortened(label, kMostLettersBelow)), sticks_out ? R"( class="last")" : "");
    }
    return markup + R"(<line class="base" x2="100%" y1="100%" y2="100%"/>)";
  }

  [[nodiscard]] std::string line(const ChartSeries& series) const {
    std::vector<Spot> spots;
    std::vector<Spot> upper;
    std::vector<Spot> lower;
    for (const ChartPoint& point : series.points) {
      if (!std::isfinite(left(point.x)) || !std::isfinite(top(point.y))) continue;
      spots.push_back(spot_at(left(point.x), top(point.y)));
      if (series.mark != Mark::line || !has_interval(point)) continue;
      upper.push_back(spot_at(left(point.x), top_within(point.high)));
      lower.push_back(spot_at(left(point.x), top_within(point.low)));
    }
    upper.insert(upper.end(), lower.rbegin(), lower.rend());
    const std::string band =
        upper.empty() ? "" : fmt::format(R"(<path class="band" d="{}z"/>)", path_through(upper));
    return spots.empty() ? "" : band + fmt::format(R"(<path d="{}"/>)", path_through(spots));
  }

  [[nodiscard]] std::string whiskers(const ChartSeries& series) const {
    std::string markup;
    for (const ChartPoint& point : series.points) {
      if (!shows(point) || !has_interval(point)) continue;
      markup += fmt::format(R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y1="{1:.2f}%" y2="{2:.2f}%"/>)",
                            left(point.x), top_within(point.low), top_within(point.high));
    }
    return markup;
  }

  /// A dot that another would hide is left out.
  [[nodiscard]] std::string dots(const ChartSeries& series) const {
    std::set<std::pair<long, long>> taken;
    std::string markup;
    for (const ChartPoint& point : series.points) {
      if (!shows(point) ||
          !taken.emplace(std::lround(3 * left(point.x)), std::lround(2 * top(point.y))).second)
        continue;
      markup += fmt::format(R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="4">{}</circle>)", left(point.x),
                            top(point.y), hover(series, point));
    }
    return markup;
  }

  [[nodiscard]] std::string bars(const ChartSeries& series) const {
    std::string markup;
    for (const ChartPoint& point : series.points) {
      const double from = left(point.x - 0.4 * pitch_);
      const double width = left(point.x + 0.4 * pitch_) - from;
      if (!is_within(x_.place(point.x)) || !std::isfinite(width) || !std::isfinite(point.y)) continue;
      markup += fmt::format(R"(<rect x="{:.2f}%" y="{:.2f}%" width="{:.2f}%" height="{:.2f}%">{}</rect>)",
                            from, std::min(top_within(point.y), top_within(0)), width,
                            std::abs(top_within(point.y) - top_within(0)), hover(series, point));
    }
    return markup;
  }

  /// Each point is a stroke of no length, darker for a higher count.
  void add_cloud(const ChartSeries& series) {
    double most = 4;
    for (const ChartPoint& point : series.points) most = std::max(most, point.count);
    std::array<std::string, kShades> paths;
    for (const ChartPoint& point : series.points) {
      if (!shows(point) || !(point.count >= 1)) continue;
      const Spot spot = spot_at(left(point.x), top(point.y));
      paths.at(
          static_cast<std::size_t>(std::lround((kShades - 1) * std::log(point.count) / std::log(most)))) +=
          fmt::format("M{:.0f} {:.0f}h0", spot.x, spot.y);
    }
    for (std::size_t shade = 0; shade < kShades; ++shade) {
      if (paths[shade].empty()) continue;
      lines_ += fmt::format(R"(<path class="cloud" opacity="{:.2f}" d="{}"/>)",
                            0.3 + 0.15 * static_cast<double>(shade), paths[shade]);
    }
  }

  const Chart& chart_;
  Ruler x_;
  Ruler y_;
  double pitch_;
  std::string lines_;
  std::string marks_;
};

/// The shape that stands for a series in the legend.
const char* key_of(Mark mark) {
  if (mark == Mark::dots || mark == Mark::cloud) return "dot";
  return mark == Mark::bars ? "box" : "stroke";
}

}  // namespace

std::string chart_html(const Chart& chart) {
  Plot plot(chart);
  std::string legend;
  std::size_t coloured = 0;
  for (const ChartSeries& series : chart.series) {
    const bool grey = series.mark == Mark::guide || series.mark == Mark::cloud;
    const std::string style =
        (grey ? "grey" : colour_class(series.colour.value_or(coloured++))) + (series.dashed ? " dashed" : "");
    plot.add(series, style);
    legend += html_element("li", style + " " + key_of(series.mark), html_text(series.name));
  }
  const char* shape = chart.shape == Chart::Shape::square ? "chart square"
                      : chart.shape == Chart::Shape::wide ? "chart wide"
                                                          : "chart";
  return html_element("figure", shape,
                      html_element("h3", "", html_text(chart.title)) +
                          html_element("div", "y-label", html_text(chart.y.label)) + plot.html() +
                          html_element("div", "x-label", html_text(chart.x.label)) +
                          html_element("ul", "legend", legend) +
                          html_element("figcaption", "", html_text(chart.caption)));
}

}  // namespace residua

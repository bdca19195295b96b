#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "report/document.hpp"

namespace residua {

// What a Document can show on its HTML page, beside the prose, fields and tables of its text. These say what
// is shown, and the page decides how. Any string may hold any bytes, and stays text. Charts that follow one
// another share rows, and so do drawings.

inline constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();

struct ChartAxis {
  enum class Scale { linear, log };

  std::string label;
  Scale scale = Scale::linear;
  double low = kUnset;  ///< An end that is unset follows the data.
  double high = kUnset;
  std::vector<std::pair<double, std::string>> ticks = {};  ///< In place of round numbers.
};

/// One that an axis cannot place, such as a NaN or a 0 on a log scale, is left out.
struct ChartPoint {
  double x = 0;
  double y = 0;
  double low = kUnset;  ///< An interval for y: a band along a line, and a whisker on any other mark.
  double high = kUnset;
  std::string note = {};  ///< Shown on hovering over a dot or a bar, in place of the coordinates.
  double count = 1;       ///< How many things a point of a cloud stands for.
};

struct ChartSeries {
  /// A guide is a grey reference, such as chance. A cloud is a grey background of many points.
  enum class Mark { line, dots, line_and_dots, bars, guide, cloud };

  std::string name;  ///< For the legend, unless it is empty.
  std::vector<ChartPoint> points = {};
  Mark mark = Mark::line;  ///< A line may have any number of points: those too close to see are dropped.
  bool dashed = false;     ///< For what is modelled, or a baseline.
  std::optional<std::size_t> colour = {};  ///< From 0; by default its place among the chart's series.
};

struct Chart {
  enum class Shape { usual, square, wide };

  std::string title;
  std::string caption = {};  ///< How to read it.
  ChartAxis x = {};
  ChartAxis y = {};
  std::vector<ChartSeries> series = {};
  Shape shape = Shape::usual;
};

/// A square chart of detection rate against false-alarm rate, with the line of chance. Add a series for each
/// curve.
Chart roc_chart(std::string title, std::string caption = {});

/// Labels with their values, which are shown large.
struct Highlights {
  Record values;
};

/// A small graph on a card. More vertices than can be told apart are drawn as an adjacency matrix.
struct Drawing {
  /// `layers` sets the vertices in columns: the two sides of a bipartite graph, or the steps along paths.
  enum class Layout { ring, layers };

  struct Vertex {
    std::string name;
    std::size_t layer = 0;
    bool marked = false;    ///< Stands out from the others, as the ends of paths do.
    std::size_t count = 1;  ///< Above 1, it stands for that many vertices, and the drawing is a matrix.
  };
  struct Edge {
    std::size_t source = 0;  ///< A place among `vertices`.
    std::size_t target = 0;
    double weight = 1;    ///< Sets the width, relative to the others.
    bool dashed = false;  ///< For an edge that is in question.
  };

  std::string title;
  std::string caption = {};
  std::vector<Vertex> vertices = {};
  std::vector<Edge> edges = {};
  Layout layout = Layout::ring;
  bool directed = false;
  std::size_t colour = 0;
  Record facts = {};  ///< Single values go above the drawing, and lists of names below it.
};

/// The parts of a whole as bars, such as the phases of a run.
struct Breakdown {
  struct Part {
    std::string name;
    double amount = 0;
    bool inner = false;  ///< Whether it is a part of the last one that is not.
  };

  std::string unit;
  std::vector<Part> parts = {};
};

/// The result in a sentence, which heads the page.
struct Headline {
  std::string text;
  std::string detail = {};
};

/// A heading for what follows, and prose that only the page has. Either may be empty.
struct Section {
  std::string title;
  std::string text = {};
  bool folded = false;  ///< Whether all up to the next heading is hidden until it is asked for.
};

/// What `Document::show` takes.
///
///     Chart chart = roc_chart("Edge deletion");
///     chart.series.push_back({"L1 norm, AUC 0.93", {{0, 0}, {0.1, 0.8}, {1, 1}}});
///     document.show(std::move(chart));
struct Exhibit {
  using Content = std::variant<Headline, Section, Highlights, Chart, Drawing, Breakdown>;

  template <class Kind, class = std::enable_if_t<std::is_constructible_v<Content, Kind>>>
  Exhibit(Kind kind) : content(std::move(kind)) {}

  Content content;
};

}  // namespace residua

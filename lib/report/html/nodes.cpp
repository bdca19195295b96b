#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html/arrangement.hpp"
#include "report/html/markup.hpp"

namespace residua {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr double kRadius = 5.5;
constexpr double kLabelGap = 11;
constexpr double kLineHeight = 15;
constexpr std::size_t kMostLetters = 17;
constexpr std::size_t kMostHoverLetters = 120;

/// On a ring of more, names point outwards.
constexpr std::size_t kMostLevelNames = 16;

/// With more, edges do not tell their weights on hovering.
constexpr std::size_t kMostEdgesWithNotes = 150;

struct Node {
  double x = 0;
  double y = 0;
  std::size_t layer = 0;
  std::string label;  ///< Markup.
};

std::string label(const std::string& name, std::size_t letters, double x, double y, const char* anchor,
                  double degrees = 0) {
  const std::string turn =
      degrees == 0 ? "" : fmt::format(R"svg( transform="rotate({:.1f} {:.1f} {:.1f})")svg", degrees, x, y);
  return name_svg(name, letters, kLetterWidth,
                  fmt::format(R"(x="{:.1f}" y="{:.1f}" text-anchor="{}"{})", x, y, anchor, turn));
}

/// Returns the height.
double place_on_ring(const Drawing& drawing, const std::vector<std::size_t>& ring, std::vector<Node>& nodes) {
  const bool level = ring.size() <= kMostLevelNames;
  const double reach =
      kLabelGap + kLetterWidth * static_cast<double>(longest_name(drawing, ring, kMostLetters));
  const double radius =
      std::min(kDrawingWidth / 2 - reach, 70 + 5 * std::min(static_cast<double>(ring.size()), 13.0));
  const double middle = radius + (level ? 26 : reach + 4);
  for (std::size_t place = 0; place < ring.size(); ++place) {
    const double angle = 2 * kPi * (static_cast<double>(place) + 0.5) / static_cast<double>(ring.size());
    const double across = std::sin(angle);
    const double down = -std::cos(angle);
    Node& node = nodes[ring[place]];
    node.x = kDrawingWidth / 2 + radius * across;
    node.y = middle + radius * down;
    const bool below = level && 2 * place + 1 == ring.size();
    const char* anchor = below ? "middle" : across >= 0 ? "start" : "end";
    node.label = label(drawing.vertices[ring[place]].name, kMostLetters, node.x + kLabelGap * across,
                       node.y + (below ? 17 : kLabelGap * down), anchor,
                       level ? 0 : angle * 180 / kPi + (across >= 0 ? -90 : 90));
  }
  return 2 * middle;
}

/// Puts each name on the side of its dot that is away from the middle, and on the middle line above and below
/// in turn. A name may then be wider than its column, unless a dot or a name is beside it.
void label_between_layers(const Drawing& drawing, std::size_t layers, double middle,
                          std::vector<Node>& nodes) {
  const auto line_of = [&](const Node& node) {
    const bool above = std::abs(node.y - middle) < 1 ? node.layer % 2 == 0 : node.y < middle;
    return node.y + (above ? -kLineHeight : kLineHeight);
  };
  for (std::size_t vertex = 0; vertex < nodes.size(); ++vertex) {
    Node& node = nodes[vertex];
    const double line = line_of(node);
    const bool hemmed = std::any_of(nodes.begin(), nodes.end(), [&](const Node& other) {
      return (other.layer + 1 == node.layer || other.layer == node.layer + 1) &&
             std::min(std::abs(line - line_of(other)), std::abs(line - other.y)) < kLineHeight - 2;
    });
    const double columns = hemmed ? 0.95 : node.layer == 0 || node.layer + 1 == layers ? 1.4 : 1.8;
    const auto letters =
        static_cast<std::size_t>(columns * kDrawingWidth / static_cast<double>(layers) / kLetterWidth);
    const double reach = kLetterWidth * static_cast<double>(longest_name(drawing, {vertex}, letters)) / 2;
    node.label = label(drawing.vertices[vertex].name, letters,
                       std::clamp(node.x, reach, kDrawingWidth - reach), line, "middle");
  }
}

/// Returns the height. Two layers have their names outside.
double place_in_layers(const Drawing& drawing, const Arrangement& layers, std::vector<Node>& nodes) {
  const bool sides = layers.size() == 2;
  std::size_t rows = 0;
  for (const auto& layer : layers) rows = std::max(rows, layer.size());
  const double pitch = std::clamp(260 / static_cast<double>(rows), sides ? 15.0 : 32.0, 52.0);
  const double column = kDrawingWidth / static_cast<double>(layers.size());
  const auto margin = [&](std::size_t side) {
    if (!sides) return column / 2;
    return std::max(90.0, kLabelGap + kLetterWidth * static_cast<double>(
                                                         longest_name(drawing, layers[side], kMostLetters)));
  };
  const double stride = (kDrawingWidth - margin(0) - margin(1)) / static_cast<double>(layers.size() - 1);
  const double height = pitch * static_cast<double>(rows);
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::size_t place = 0; place < layers[layer].size(); ++place) {
      Node& node = nodes[layers[layer][place]];
      node.layer = layer;
      node.x = margin(0) + stride * static_cast<double>(layer);
      node.y = 12 + height * (static_cast<double>(place) + 0.5) / static_cast<double>(layers[layer].size());
      const std::string& name = drawing.vertices[layers[layer][place]].name;
      node.label = layer == 0 ? label(name, kMostLetters, node.x - kLabelGap, node.y, "end")
                              : label(name, kMostLetters, node.x + kLabelGap, node.y, "start");
    }
  }
  if (!sides) label_between_layers(drawing, layers.size(), 12 + height / 2, nodes);
  return height + 24;
}

/// Draws edges straight, unless they would run through the dots of a layer.
class EdgePen {
 public:
  EdgePen(const Drawing& drawing, const std::vector<Node>& nodes, bool layered, double height)
      : drawing_(drawing), nodes_(nodes), layered_(layered), floor_(height), height_(height) {
    for (const Drawing::Edge& edge : drawing.edges) {
      if (edge.dashed) continue;
      lightest_ = std::fmin(lightest_, std::abs(edge.weight));
      heaviest_ = std::fmax(heaviest_, std::abs(edge.weight));
    }
  }

  void draw(const Drawing::Edge& edge) {
    const std::string path =
        trace(nodes_[edge.source], nodes_[edge.target], edge.dashed ? open_heads_ : heads_);
    if (edge.dashed) {
      own_ += fmt::format(R"(<path class="dashed" d="{}"/>)", path);
    } else if (lightest_ < heaviest_) {
      own_ += fmt::format(R"(<path stroke-width="{:.1f}" d="{}">{}</path>)",
                          0.5 + 3 * std::sqrt(std::abs(edge.weight) / heaviest_), path, note(edge));
    } else {
      alike_ += path;
    }
  }

  /// Many edges are drawn fainter.
  [[nodiscard]] std::string markup() const {
    const double opacity =
        std::clamp(3.2 / std::sqrt(static_cast<double>(drawing_.edges.size()) + 1), 0.2, 0.65);
    return fmt::format(R"(<g class="edges" stroke-opacity="{:.2f}"><path d="{}"/>{}</g>)"
                       R"(<path class="heads" d="{}"/><path class="heads dashed" d="{}"/>)",
                       opacity, alike_, own_, heads_, open_heads_);
  }

  /// With the edges that pass below the layers.
  [[nodiscard]] double height() const { return height_; }

 private:
  std::string trace(const Node& from, const Node& to, std::string& heads) {
    const bool within = layered_ && from.layer == to.layer;
    const bool skips = std::max(from.layer, to.layer) > std::min(from.layer, to.layer) + 1;
    if (!within && !skips) {
      if (drawing_.directed) heads += head(from.x, from.y, to);
      return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y);
    }
    const double bow =
        within ? (from.layer == 0 ? 1 : -1) * (15 + std::abs(from.y - to.y) / 6) : (to.x - from.x) / 12;
    const double lowest = floor_ + 16 + (floor_ - (from.y + to.y) / 2) / 3;
    const double first_y = within ? from.y : lowest;
    const double second_x = within ? to.x + bow : to.x - bow;
    const double second_y = within ? to.y : lowest;
    if (skips) height_ = floor_ + 20;
    if (drawing_.directed) heads += head(second_x, second_y, to);
    return fmt::format("M{:.1f} {:.1f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.1f} {:.1f}", from.x, from.y,
                       from.x + bow, first_y, second_x, second_y, to.x, to.y);
  }

  /// An arrowhead that arrives at `to` from the direction of (x, y).
  [[nodiscard]] std::string head(double x, double y, const Node& to) const {
    const double length = std::max(std::hypot(x - to.x, y - to.y), 1.0);
    const double across = (x - to.x) / length;
    const double down = (y - to.y) / length;
    const bool crowded = drawing_.edges.size() > 4 * drawing_.vertices.size();
    const double tip = crowded ? std::min(length / 3, 4 * kRadius) : kRadius + 2;
    const double size = crowded ? 1.8 : 3;
    return fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f} {:.1f} {:.1f}z", to.x + tip * across, to.y + tip * down,
                       size * (3 * across - down), size * (3 * down + across), 2 * size * down,
                       -2 * size * across);
  }

  [[nodiscard]] std::string note(const Drawing::Edge& edge) const {
    if (drawing_.edges.size() > kMostEdgesWithNotes) return {};
    const auto name = [&](std::size_t vertex) {
      return shortened(drawing_.vertices[vertex].name, 2 * kMostLetters);
    };
    return html_element(
        "title", "",
        html_text(fmt::format("{} {} {}: {}", name(edge.source), drawing_.directed ? "→" : "–",
                              name(edge.target), readable(edge.weight, 4))));
  }

  const Drawing& drawing_;
  const std::vector<Node>& nodes_;
  bool layered_;
  double floor_;
  double height_;
  double lightest_ = kUnset;
  double heaviest_ = kUnset;
  std::string alike_;  ///< Path data.
  std::string own_;    ///< Markup.
  std::string heads_;
  std::string open_heads_;
};

}  // namespace

Picture draw_nodes(const Drawing& drawing, const Arrangement& layers) {
  std::vector<Node> nodes(drawing.vertices.size());
  const double height =
      layers.size() == 1 ? place_on_ring(drawing, layers[0], nodes) : place_in_layers(drawing, layers, nodes);
  EdgePen pen(drawing, nodes, layers.size() > 1, height);
  for (const Drawing::Edge& edge : drawing.edges) pen.draw(edge);
  std::string markup = pen.markup();
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Node& node = nodes[index];
    const Drawing::Vertex& vertex = drawing.vertices[index];
    const bool square = layers.size() == 2 && node.layer == 1 && !drawing.directed && !vertex.marked;
    const std::string dot = square
                                ? fmt::format(R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2}" height="{2}"/>)",
                                              node.x - kRadius, node.y - kRadius, 2 * kRadius)
                                : fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", node.x, node.y,
                                              vertex.marked ? kRadius + 1.5 : kRadius);
    markup += html_element(
        "g", vertex.marked ? "vertex marked" : "vertex",
        html_element("title", "", html_text(shortened(vertex.name, kMostHoverLetters))) + dot + node.label);
  }
  return {markup, pen.height()};
}

}  // namespace residua

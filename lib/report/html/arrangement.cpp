#include "report/html/arrangement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/html/figures.hpp"
#include "report/html/markup.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostOnRing = 32;
constexpr std::size_t kMostOnSide = 24;

/// With more arrows for each vertex, their heads hide one another.
constexpr std::size_t kMostArrowsEach = 6;

/// The pull of a placed vertex on its neighbours shrinks by this with each later one.
constexpr double kFading = 0.7;

using Neighbours = std::vector<std::vector<std::size_t>>;

/// Each next vertex is the one with the largest share of its edges to those placed last.
std::vector<std::size_t> chain_of(const Neighbours& neighbours) {
  std::vector<double> pull;
  for (const auto& row : neighbours) pull.push_back(1e-9 * static_cast<double>(row.size()));
  std::vector<std::size_t> chain;
  while (chain.size() < neighbours.size()) {
    const auto next = static_cast<std::size_t>(std::max_element(pull.begin(), pull.end()) - pull.begin());
    chain.push_back(next);
    pull[next] = -std::numeric_limits<double>::infinity();
    for (double& each : pull) each *= kFading;
    for (const std::size_t other : neighbours[next])
      pull[other] += 1 / static_cast<double>(neighbours[other].size());
  }
  return chain;
}

/// Sorts each layer by the mean height of its vertices' neighbours, which undoes most crossings.
void untangle(const Neighbours& neighbours, Arrangement& layers) {
  std::vector<double> height(neighbours.size());
  const auto spread = [&](const std::vector<std::size_t>& layer) {
    for (std::size_t place = 0; place < layer.size(); ++place)
      height[layer[place]] = (static_cast<double>(place) + 0.5) / static_cast<double>(layer.size());
  };
  std::for_each(layers.begin(), layers.end(), spread);
  for (std::size_t turn = 0; turn < 3 * layers.size(); ++turn) {
    std::vector<std::size_t>& layer = layers[turn % layers.size()];
    for (const std::size_t vertex : layer) {
      double sum = 0.01 * height[vertex];
      for (const std::size_t other : neighbours[vertex]) sum += height[other];
      height[vertex] = sum / (static_cast<double>(neighbours[vertex].size()) + 0.01);
    }
    std::stable_sort(layer.begin(), layer.end(),
                     [&](std::size_t a, std::size_t b) { return height[a] < height[b]; });
    spread(layer);
  }
}

/// In letters, of which capitals are wider.
double name_width(const std::string& name) {
  auto width = static_cast<double>(letters_in(name));
  for (const char letter : name) {
    const bool widest = std::string_view("MWmw@%").find(letter) != std::string_view::npos;
    width += widest ? 0.7 : letter >= 'A' && letter <= 'Z' ? 0.3 : 0;
  }
  return width;
}

bool has_bands(const Drawing& drawing) {
  return std::any_of(drawing.vertices.begin(), drawing.vertices.end(),
                     [](const Drawing::Vertex& vertex) { return vertex.count > 1; });
}

bool needs_matrix(const Drawing& drawing, const Arrangement& layers) {
  if (has_bands(drawing)) return true;
  if (layers.size() > 2) return false;
  if (drawing.directed && drawing.edges.size() > kMostArrowsEach * drawing.vertices.size()) return true;
  if (layers.size() == 1) return layers[0].size() > kMostOnRing;
  return std::max(layers[0].size(), layers[1].size()) > kMostOnSide;
}

}  // namespace

Arrangement arrange(const Drawing& drawing) {
  Neighbours neighbours(drawing.vertices.size());
  for (const Drawing::Edge& edge : drawing.edges) {
    neighbours[edge.source].push_back(edge.target);
    neighbours[edge.target].push_back(edge.source);
  }
  std::vector<std::size_t> order = chain_of(neighbours);
  if (has_bands(drawing)) std::sort(order.begin(), order.end());
  std::map<std::size_t, std::vector<std::size_t>> by_layer;
  for (const std::size_t vertex : order)
    by_layer[drawing.layout == Drawing::Layout::layers ? drawing.vertices[vertex].layer : 0].push_back(
        vertex);
  Arrangement layers;
  for (auto& [layer, vertices] : by_layer) layers.push_back(std::move(vertices));
  if (layers.size() > 1 && !has_bands(drawing)) untangle(neighbours, layers);
  return layers;
}

std::size_t longest_name(const Drawing& drawing, const std::vector<std::size_t>& vertices, std::size_t most) {
  std::size_t letters = 0;
  for (const std::size_t vertex : vertices)
    letters =
        std::max(letters, static_cast<std::size_t>(std::ceil(name_width(drawing.vertices[vertex].name))));
  return std::min(letters, most);
}

std::string name_svg(const std::string& name, std::size_t letters, double letter_width,
                     const std::string& attributes) {
  const std::string shown = shortened(name, letters);
  const auto room = static_cast<double>(letters);
  const std::string squeeze =
      name_width(shown) > room
          ? fmt::format(R"( textLength="{:.0f}" lengthAdjust="spacingAndGlyphs")", room * letter_width)
          : "";
  return fmt::format("<text {}{}>{}</text>", attributes, squeeze, html_text(shown));
}

std::string drawing_html(const Drawing& drawing) {
  if (drawing.vertices.empty()) return {};
  Drawing sound = drawing;
  const auto is_unsound = [&](const Drawing::Edge& edge) {
    return std::max(edge.source, edge.target) >= drawing.vertices.size();
  };
  sound.edges.erase(std::remove_if(sound.edges.begin(), sound.edges.end(), is_unsound), sound.edges.end());
  const Arrangement layers = arrange(sound);
  const bool matrix = needs_matrix(sound, layers);
  const Picture picture = matrix ? draw_matrix(sound, layers) : draw_nodes(sound, layers);
  const char* key = drawing.directed ? "A filled cell is an edge from its row to its column."
                                     : "A filled cell is an edge between its row and its column.";
  return fmt::format(R"(<svg class="drawing" viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">{}</svg>{})",
                     kDrawingWidth, picture.height, html_text(drawing.title), picture.markup,
                     html_element("p", "key", matrix && !has_bands(sound) ? key : ""));
}

}  // namespace residua

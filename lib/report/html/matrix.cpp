#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/html/arrangement.hpp"

namespace residua {
namespace {

constexpr std::size_t kShades = 8;
constexpr std::size_t kMostLetters = 17;
constexpr std::size_t kMostNamed = 48;
constexpr double kLargestSide = 320;
constexpr double kLargestCell = 16;

/// A name needs a row or a column this wide.
constexpr double kNamedCell = 8.5;

/// Names here are smaller than beside dots.
constexpr double kSmallLetterWidth = 0.72 * kLetterWidth;

/// The rows, or the columns.
struct Side {
  Side(const Drawing& drawing, std::vector<std::size_t> order) : vertices(std::move(order)) {
    for (const std::size_t vertex : vertices) {
      place_of.emplace(vertex, place_of.size());
      named = named && drawing.vertices[vertex].count <= 1;
    }
    named = named && vertices.size() <= kMostNamed;
    reach = named ? 6 + kSmallLetterWidth * static_cast<double>(longest_name(drawing, vertices, kMostLetters))
                  : 0;
  }

  [[nodiscard]] double size() const { return static_cast<double>(vertices.size()); }

  std::vector<std::size_t> vertices;
  std::map<std::size_t, std::size_t> place_of;
  bool named = true;
  double reach = 0;  ///< Of the names.
};

using Cells = std::map<std::pair<std::size_t, std::size_t>, double>;

/// The weight for each pair of vertices that a cell stands for.
Cells densities(const Drawing& drawing, const Side& rows, const Side& columns) {
  Cells cells;
  for (const Drawing::Edge& edge : drawing.edges) {
    const auto sources = static_cast<double>(drawing.vertices[edge.source].count);
    const auto targets = static_cast<double>(drawing.vertices[edge.target].count);
    const double pairs = std::max(1.0, sources * (edge.source == edge.target ? targets - 1 : targets));
    const auto add = [&](std::size_t row, std::size_t column) {
      if (rows.place_of.count(row) == 0 || columns.place_of.count(column) == 0) return;
      cells[{rows.place_of.at(row), columns.place_of.at(column)}] += std::abs(edge.weight) / pairs;
    };
    add(edge.source, edge.target);
    if (!drawing.directed) add(edge.target, edge.source);
  }
  return cells;
}

/// In a space where a cell is one unit square. A run of like cells is one stroke, which the style sheet
/// dashes.
std::string shaded(const Cells& cells) {
  double most = 0;
  for (const auto& [place, density] : cells) most = std::max(most, density);
  const auto shade_at = [&](std::size_t row, std::size_t column) -> std::size_t {
    const auto cell = cells.find({row, column});
    const double share = cell == cells.end() ? 0 : std::sqrt(cell->second / most);
    return share > 0 ? static_cast<std::size_t>(std::ceil(share * kShades)) : 0;
  };
  std::array<std::string, kShades> paths;
  for (const auto& [place, density] : cells) {
    const auto [row, column] = place;
    const std::size_t shade = shade_at(row, column);
    if (shade == 0 || (column > 0 && shade_at(row, column - 1) == shade)) continue;
    std::size_t length = 1;
    while (shade_at(row, column + length) == shade) ++length;
    paths.at(shade - 1) += fmt::format("M{} {}.5h{}", column, row, length);
  }
  std::string markup;
  for (std::size_t shade = 0; shade < kShades; ++shade) {
    if (paths[shade].empty()) continue;
    markup += fmt::format(R"(<path opacity="{:.2f}" d="{}"/>)", static_cast<double>(shade + 1) / kShades,
                          paths[shade]);
  }
  return markup;
}

/// Down from (0, 0), a `pitch` apart.
std::string names(const Drawing& drawing, const Side& side, double pitch) {
  std::string markup;
  for (std::size_t place = 0; side.named && place < side.vertices.size(); ++place) {
    markup += name_svg(drawing.vertices[side.vertices[place]].name, kMostLetters, kSmallLetterWidth,
                       fmt::format(R"(y="{:.1f}")", pitch * (static_cast<double>(place) + 0.45)));
  }
  return markup;
}

}  // namespace

Picture draw_matrix(const Drawing& drawing, const Arrangement& layers) {
  std::vector<std::size_t> all;
  for (const auto& layer : layers) all.insert(all.end(), layer.begin(), layer.end());
  const Side rows(drawing, layers.size() == 2 ? layers[0] : all);
  Side columns(drawing, layers.size() == 2 ? layers[1] : all);

  const double room =
      columns.named ? kDrawingWidth - rows.reach - 4 : std::min(kLargestSide, kDrawingWidth - rows.reach);
  const double width = std::min(kLargestCell, room / columns.size());
  const double height = std::max(rows.named ? kNamedCell : 0, std::min(width, kLargestSide / rows.size()));
  columns.named = columns.named && width >= kNamedCell;
  const double left = (kDrawingWidth + rows.reach - width * columns.size()) / 2;
  const double top = 4 + (columns.named ? columns.reach : 0);
  return {fmt::format(R"svg(<g class="matrix" transform="translate({:.1f} {:.1f})">)svg"
                      R"svg(<g transform="scale({:.3f} {:.3f})"><rect width="{}" height="{}"/>{}</g>)svg"
                      R"svg(<g text-anchor="end" transform="translate(-4)">{}</g>)svg"
                      R"svg(<g transform="rotate(-90) translate(4)">{}</g></g>)svg",
                      left, top, width, height, columns.size(), rows.size(),
                      shaded(densities(drawing, rows, columns)), names(drawing, rows, height),
                      names(drawing, columns, width)),
          top + height * rows.size() + 6};
}

}  // namespace residua

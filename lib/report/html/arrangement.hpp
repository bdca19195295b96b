#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/exhibits.hpp"

namespace residua {

/// Every drawing is this many units wide. Its text is 12 high, and a letter about `kLetterWidth` wide.
inline constexpr double kDrawingWidth = 420;
inline constexpr double kLetterWidth = 6.6;

/// The places of a drawing's vertices, for each layer that has any. A ring is one layer.
using Arrangement = std::vector<std::vector<std::size_t>>;

/// Puts neighbours near one another. A layer whose vertices stand for several each keeps its order.
Arrangement arrange(const Drawing& drawing);

/// The width in letters of the longest name among these, but at most `most`.
std::size_t longest_name(const Drawing& drawing, const std::vector<std::size_t>& vertices, std::size_t most);

/// A text element with a name, shortened and squeezed to the width of so many letters.
std::string name_svg(const std::string& name, std::size_t letters, double letter_width,
                     const std::string& attributes);

/// A picture's markup, and the height that it takes.
struct Picture {
  std::string markup;
  double height = 0;
};

/// Dots and lines.
Picture draw_nodes(const Drawing& drawing, const Arrangement& layers);

/// The adjacency matrix: of two layers against each other, or else of all the vertices.
Picture draw_matrix(const Drawing& drawing, const Arrangement& layers);

}  // namespace residua

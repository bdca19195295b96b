#pragma once

#include <string>

#include "report/exhibits.hpp"

namespace residua {

/// A figure that fills the width it is given, while its text and strokes keep their size.
std::string chart_html(const Chart& chart);

/// The picture, which scales as a whole, and how to read it if it is a matrix. Edges that name no vertex are
/// left out.
std::string drawing_html(const Drawing& drawing);

}  // namespace residua

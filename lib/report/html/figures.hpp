#pragma once

#include <string>

#include "report/exhibits.hpp"

namespace residua {

/// A figure that fills the width it is given, while its text and strokes keep their size.
std::string chart_html(const Chart& chart);

/// The picture alone, which scales as a whole. Edges that name no vertex are left out.
std::string drawing_svg(const Drawing& drawing);

}  // namespace residua

#pragma once

#include <string>

#include "report/document.hpp"
#include "study/roc.hpp"

namespace residua {

/// A row and a line on a chart for each curve, or for each search of sizes. `title` heads the first chart.
Document describe_roc(const RocResult& result, const std::string& title = {});

}  // namespace residua

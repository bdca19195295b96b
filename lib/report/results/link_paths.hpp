#pragma once

#include "pipeline/links/links.hpp"
#include "report/document.hpp"

namespace residua {

/// Adds the paths that connect the explained links: as lines of text, as lists in JSON, and drawn on the
/// page.
void add_explanations(Document& document, const AnomalyResult& result);

/// The streamed ranking, for CSV, with columns for the explanations of its first rows.
ResultTable with_explanations(ResultTable ranking, const AnomalyResult& result);

}  // namespace residua

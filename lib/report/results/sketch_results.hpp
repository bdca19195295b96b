#pragma once

#include "pipeline/time/time_jobs.hpp"
#include "report/document.hpp"

namespace residua {

/// Adds `kind`, `sketches` and `spectrum`, which a page draws, for a result file only.
void add_sketches(Document& document, const DetectResult& result);
void add_sketches(Document& document, const DetectSeries& result);

}  // namespace residua

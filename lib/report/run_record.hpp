#pragma once

#include <string>

#include "pipeline/job.hpp"
#include "report/document.hpp"

namespace residua {

/// Collective. Adds, for JSON, what the job has cost and under "run" how to repeat it. A page needs both, and
/// takes its form from `command`, which is spelled as on the command line.
Document with_run_record(Document document, const Job& job, const std::string& command, Record settings = {});

}  // namespace residua

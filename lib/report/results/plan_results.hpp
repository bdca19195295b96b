#pragma once

#include <string>
#include <vector>

#include "pipeline/sizing/plan.hpp"
#include "report/document.hpp"

namespace residua {

Document describe_plan(const Plan& plan);

/// What a batch script runs. Paths are absolute, and any word may hold any characters.
struct BatchCommand {
  std::string home;  ///< The folder that has jobs/batch.sh.
  std::string program;
  std::vector<std::string> graph;  ///< If there is none, the script takes one as its first argument.
  std::vector<std::string> flags;
};

/// A script for sbatch, in the form of those in jobs/.
std::string batch_script(const Plan& plan, const BatchCommand& command);

}  // namespace residua

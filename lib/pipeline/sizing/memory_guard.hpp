#pragma once

#include <cstdint>
#include <optional>

#include "core/memory_limits.hpp"
#include "pipeline/input.hpp"
#include "pipeline/sizing/memory_model.hpp"

namespace residua {

struct DetectSettings;
struct EigsSettings;

/// Stops a job that cannot fit in its memory before it has taken that memory, and warns of one that may not.
/// `load_rows` consults `Job::memory`. A job is refused only on `least_memory`, so one that would fit never
/// is.
class MemoryGuard {
 public:
  /// The limits are those that `find_memory_limits` gives, unless `bytes_per_node` replaces them.
  explicit MemoryGuard(std::optional<std::uint64_t> bytes_per_node = {}) : bytes_per_node_(bytes_per_node) {}

  /// Says what the job will do with the rows that it loads next.
  void expect(const Workload& work) { work_ = work; }

  /// Collective. Files whose very rows might not fit are surveyed, which reads them once more.
  void before_loading(Job& job, const GraphFiles& files);

  /// Collective. Judges the rows, unless their files have been.
  void after_loading(Job& job, const InputRows& rows);

 private:
  void judge(const Job& job, const GraphProfile& graph) const;

  std::optional<std::uint64_t> bytes_per_node_;
  Workload work_;
  std::optional<MemoryShare> share_;  ///< Until the rows are judged.
  double process_bytes_ = 0;
};

/// Tells the job's guard, if it has one, what the rows are loaded for.
void expect_workload(Job& job, const DetectSettings& settings);
void expect_workload(Job& job, const EigsSettings& settings);

}  // namespace residua

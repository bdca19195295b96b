#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/scratch_file.hpp"
#include "core/span.hpp"
#include "graph/edge_list.hpp"

namespace residua {

/// One rank's rows with times, put aside in any order and taken back in the order of time: an external sort.
/// Each batch is sorted as it comes, and memory holds only its place. Nothing here is collective, and any
/// call may throw if scratch storage fails. Copies share that storage, and are taken back apart.
class RowSpool {
 public:
  static std::size_t batch_rows();

  /// Moves the rows out of `edges`, which keeps its flags, its declared vertices and its capacity.
  void take(EdgeList& edges);

  /// The rows not taken back yet.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void for_each_batch(const std::function<void(const EdgeList&)>& visit) const;

  /// Reads only the times, which ascend within each call.
  void for_each_times(const std::function<void(Span<const double>)>& visit) const;

  /// Lets `edit` change, a batch at a time, the rows that came after the spool's size was `mark`. None may
  /// have been taken back.
  void amend(std::uint64_t mark, const std::function<void(EdgeList&)>& edit);

  /// Takes back the rows whose times are due, and appends them to `rows`. If a time is due, so are all
  /// before.
  void take_back(const std::function<bool(double time)>& is_due, EdgeList& rows);

 private:
  /// The rows that are left of a batch. Each column is an offset in the file.
  struct Batch {
    std::uint64_t source, target, weight, time;
    std::size_t rows;
    double earliest, latest;
  };

  void add_batch(const EdgeList& edges, std::size_t first, std::size_t count);
  [[nodiscard]] double time_at(const Batch& batch, std::size_t row) const;
  [[nodiscard]] std::size_t count_due(const Batch& batch, const std::function<bool(double)>& is_due) const;
  void read(const Batch& batch, std::size_t count, EdgeList& rows) const;

  std::shared_ptr<ScratchFile> file_;
  bool weighted_ = false;
  std::uint64_t size_ = 0;
  std::vector<Batch> batches_;  ///< In the order they came, until they are made a heap by `earliest`.
  bool is_heap_ = false;
};

}  // namespace residua

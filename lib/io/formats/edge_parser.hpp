#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/edge_table.hpp"
#include "io/text/times.hpp"

namespace residua {

/// Turns the rows of one table into edges.
class EdgeParser {
 public:
  EdgeParser(const EdgeTable& table, GraphCollector& collector, const std::optional<MatrixSize>& size);

  /// Call it within a round of the collector.
  void parse(RecordReader& records);

  [[nodiscard]] const TimeReader& times() const { return times_; }
  /// The rows of totals that this rank has left out.
  [[nodiscard]] std::uint64_t totals() const { return totals_; }

 private:
  using Fields = std::vector<std::string_view>;

  /// The column of sources, or that of targets.
  struct End {
    std::size_t column;
    Share ids;         ///< The integers that it may hold.
    bool all_numbers;  ///< As far as the sample shows.
    bool no_numbers;
  };

  [[nodiscard]] End describe_end(std::size_t column, std::optional<std::uint64_t> size) const;
  [[nodiscard]] NumberReader learn_numbers(std::optional<std::size_t> column) const;
  template <class Row>
  std::string_view time_text(const Row& row);

  [[nodiscard]] bool is_total(const Fields& row) const;
  VertexId endpoint(std::string_view name, const End& end);
  void add_row(const RecordReader& record);

  [[nodiscard]] bool is_plain_end(VertexId id, const End& end) const;
  bool add_plain_row();
  void add_integer_pairs(RecordReader& records);

  const EdgeTable& table_;
  GraphCollector& collector_;
  EdgeList& edges_;
  bool has_size_;
  char split_;
  std::array<End, 2> ends_;
  NumberReader weights_;
  TimeReader times_;
  bool has_integer_pairs_;
  Fields plain_;
  std::string joined_time_;
  std::uint64_t totals_ = 0;
};

}  // namespace residua

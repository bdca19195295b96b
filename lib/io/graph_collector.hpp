#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "graph/name_batch.hpp"
#include "io/graph_data.hpp"
#include "io/read_options.hpp"
#include "io/text/numbers.hpp"
#include "io/time_scales.hpp"

namespace residua {

class GraphSurvey;

/// The graph that the readers of all formats add to. Names go to their homes round by round, so a rank keeps
/// only its own part of the dictionary, however many names it reads.
class GraphCollector {
 public:
  /// A `survey` is shown the rows in batches, and neither they nor their names are kept.
  GraphCollector(const Communicator& comm, const ReadOptions& options, GraphSurvey* survey = nullptr);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] GraphSurvey* survey() const { return survey_; }
  [[nodiscard]] GraphData& graph() { return graph_; }
  [[nodiscard]] EdgeList& edges() { return graph_.edges; }

  /// Collective. Runs local work that appends endpoints and declared vertices from `id_of`, agrees on its
  /// outcome, and gives the names their ids.
  void round(const std::function<void()>& work);

  /// Stands for a name until the round ends. Throws InputError for text that cannot be a name.
  VertexId id_of(std::string_view name);

  /// The same for a name that is known to be ASCII, no integer, and within the limit.
  VertexId id_of_plain(std::string_view name) { return kNamedBit | batch_.add(name); }

  /// Collective. The ids of any number of names. An InputError's message starts with `place`.
  Buffer<VertexId> ids_of(const StringList& names, const std::string& place);

  /// This rank's rows so far, wherever they are.
  [[nodiscard]] std::uint64_t rows() const {
    return surveyed_ + graph_.spool.size() + graph_.narrow.size() + graph_.edges.size();
  }

  [[nodiscard]] bool spools() const { return survey_ != nullptr || (options_.spool && graph_.edges.timed); }

  /// Whether `spill` empties `edges()`, so that a reader should call it often.
  [[nodiscard]] bool spills() const { return spools() || graph_.narrow.in_use; }

  /// Collective. If rows are spooled, moves them out of `edges()` once they fill a batch; if they are narrow,
  /// at once.
  void spill(std::size_t least_rows = RowSpool::batch_rows());

  /// Collective. Where the next rows will start, for `amend_rows`.
  std::uint64_t mark_rows();

  /// Collective. Calls `edit` with lists of rows, and the first in each that came after the mark.
  void amend_rows(std::uint64_t mark, const std::function<void(EdgeList&, std::size_t first)>& edit);

  /// Collective. Of the endpoints of the rows after a mark.
  void renumber_rows(std::uint64_t mark, const Renumbering& renumbering);

  /// Makes room for more rows at once, since growing copies the arrays and room that stays unused is free.
  void reserve_rows(std::uint64_t more);

  /// Collective. Declares the vertices 1 to `count`, unless they outnumber the file's entries beyond belief.
  /// The `role` of the second side of a bipartite graph is `kTargetBit`.
  void declare_numbered(std::uint64_t count, std::uint64_t entries, const std::string& file,
                        VertexId role = 0);

  /// Collective. Call it after a file's rows. Refuses times that do not go with those of earlier files, and
  /// weights whose sum no longer fits a number.
  void end_file(const std::string& file, const TimeFormat& format = {});

  /// Each of these keeps a fact once, however many files repeat it.
  void note_unused(const std::string& column);
  void remark(const std::string& text);

  /// Collective. Settles the names, and sends attributes home.
  GraphData finish(const std::string& attribute_file);

 private:
  Buffer<VertexId> flush_names();
  void tally_rows();
  void narrow_rows();
  void widen_rows();

  Communicator comm_;
  const ReadOptions& options_;
  GraphSurvey* survey_;
  std::uint64_t surveyed_ = 0;
  GraphData graph_;
  std::size_t tallied_ = 0;  ///< The rows of `edges()` that the next two cover.
  double total_weight_ = 0;
  TimeRange file_times_ = {HUGE_VAL, -HUGE_VAL};
  TimeScales time_scales_;
  std::uint64_t expected_rows_ = 0;
  NameBatch batch_;  ///< The round's names.
};

/// Throws InputError unless the text is a weight.
double read_weight(std::string_view text, const NumberReader& numbers);

/// Collective. Refuses weights that add up to more than sums of degrees can hold.
void require_bounded_weights(const Communicator& comm, double local_sum, const std::string& place);

}  // namespace residua

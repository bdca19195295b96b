#include "report/row_streams.hpp"

namespace residua {

RowStream stream_vertices(const Communicator& comm, Span<const VertexId> vertices, const VertexNames& names,
                          std::size_t width, std::function<void(std::size_t index, List& cells)> add_cells) {
  constexpr std::size_t kCellsPerBatch = 1 << 16;
  const std::size_t batch = kCellsPerBatch / ((width + 2) * static_cast<std::size_t>(comm.size())) + 1;
  const auto send = [comm, vertices, &names, width, batch, add_cells = std::move(add_cells)](
                        std::uint64_t wanted, const RowSink& sink) {
    const std::size_t count = std::min<std::uint64_t>(wanted, vertices.size());
    const auto one = [](std::size_t /*index*/) { return 1.0; };
    for_each_run(comm, count, static_cast<double>(batch), one, [&](std::size_t first, std::size_t last) {
      const StringList spelled = names.spell_packed(comm, vertices.subspan(first, last - first));
      List rows;
      for (std::size_t index = first; index < last; ++index) {
        List cells;
        cells.reserve(width + 2);
        cells.emplace_back(std::string(spelled[index - first]));
        cells.emplace_back(role_of(vertices[index]));
        add_cells(index, cells);
        rows.emplace_back(std::move(cells));
      }
      sink(rows);
    });
  };
  return {comm, comm.sum<std::uint64_t>(vertices.size()), send};
}

}  // namespace residua

#include "graph/generate/generate_categories.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace residua {

VertexAttributes tabulate_vertices(const Communicator& comm, const GeneratorOptions& options,
                                   const std::vector<std::string>& columns,
                                   const std::function<double(VertexId, std::size_t column)>& value) {
  const Share share = even_share(std::uint64_t{1} << options.scale, comm);
  VertexAttributes table;
  table.ids.resize(share.size());
  std::iota(table.ids.begin(), table.ids.end(), share.first);
  table = send_attributes_home(comm, std::move(table));
  agree(comm, [&] {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      Buffer<double> numbers(table.ids.size());
      std::transform(table.ids.begin(), table.ids.end(), numbers.begin(),
                     [&](VertexId vertex) { return value(vertex, column); });
      table.columns.push_back({columns[column], true, std::move(numbers), {}});
    }
  });
  return table;
}

VertexAttributes block_categories(const Communicator& comm, const GeneratorOptions& options) {
  return tabulate_vertices(comm, options, {"category"},
                           [&](VertexId vertex, std::size_t) { return category_of(options, vertex); });
}

}  // namespace residua

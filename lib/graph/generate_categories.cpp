#include "graph/generate_categories.hpp"

namespace residua {

VertexAttributes block_categories(const Communicator& comm, const GeneratorOptions& options) {
  const Share share = even_share(std::uint64_t{1} << options.scale, comm);
  VertexAttributes table;
  AttributeColumn& column = table.columns.emplace_back();
  column.name = "category";
  column.numeric = true;
  for (VertexId vertex = share.first; vertex < share.last; ++vertex) {
    table.ids.push_back(vertex);
    column.numbers.push_back(category_of(options, vertex));
  }
  return send_attributes_home(comm, std::move(table));
}

}  // namespace residua

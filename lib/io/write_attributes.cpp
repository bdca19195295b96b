#include "io/write_attributes.hpp"

#include <algorithm>
#include <utility>

#include "io/csv.hpp"
#include "io/output_file.hpp"

namespace residua {

void write_attributes(const Communicator& comm, const std::string& path, const VertexAttributes& table,
                      const VertexNames& names) {
  constexpr std::size_t kCellsPerRound = 1 << 17;
  std::vector<std::string> cells = {"id"};
  for (const AttributeColumn& column : table.columns) cells.push_back(column.name);
  std::string header = comm.is_root() ? csv_row(cells) : "";
  std::size_t row = 0;
  write_text_file(comm, path, [&] {
    std::string text = std::exchange(header, {});
    const std::size_t count = std::min(divide_up(kCellsPerRound, cells.size()), table.ids.size() - row);
    const StringList ids = names.spell_packed(comm, {table.ids.data() + row, count});
    for (std::size_t item = 0; item < count; ++item, ++row) {
      cells[0] = ids[item];
      for (std::size_t column = 1; column < cells.size(); ++column)
        cells[column] = table.columns[column - 1].text(row);
      text += csv_row(cells);
    }
    return text;
  });
}

}  // namespace residua

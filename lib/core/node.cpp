#include "core/node.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace residua {

std::string node_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

int ranks_on_node(const Communicator& comm) {
  const std::size_t mine = std::hash<std::string>()(node_name());
  const std::vector<std::size_t> all = comm.gather_all(std::array{mine});
  return static_cast<int>(std::count(all.begin(), all.end(), mine));
}

}  // namespace residua

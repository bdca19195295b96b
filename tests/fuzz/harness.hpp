#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/communicator.hpp"
#include "io/read_options.hpp"

namespace residua::fuzz {

/// One input of the fuzzer. Its last bytes choose the options, and the rest is a file.
class Trial {
 public:
  Trial(const std::uint8_t* data, std::size_t size);

  /// A number below `count`, taken from the last bytes.
  std::size_t choose(std::size_t count);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Aborts unless the file is refused as bad input, or is read into sound rows that do not depend on the
  /// size of the rounds.
  void read_graph(const ReadOptions& options);

 private:
  Communicator comm_;
  std::string path_;
  std::uint64_t choices_ = 0;
};

}  // namespace residua::fuzz

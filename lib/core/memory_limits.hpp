#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

/// Memory that some processes of one node may hold together.
struct MemoryLimit {
  std::uint64_t bytes = 0;
  std::string source;  ///< For messages, such as "the control group".
  std::string pool;    ///< Processes of one node that name the same pool share the limit; empty for its own.
};

/// Those of this process: the machine's memory, its control groups' (version 1 or 2), its Slurm allocation's
/// and its address space's. Swap that it may use counts as memory. `root` is where /proc and /sys are.
std::vector<MemoryLimit> find_memory_limits(const std::string& root = "");

/// The limit that leaves the least to each rank under it.
struct MemoryShare {
  std::uint64_t bytes = 0;
  int ranks = 1;
  std::string source;

  [[nodiscard]] double bytes_per_rank() const { return static_cast<double>(bytes) / ranks; }
};

/// Collective. Of all ranks' limits; nothing if none has any.
std::optional<MemoryShare> tightest_share(const Communicator& comm, const std::vector<MemoryLimit>& mine);

/// A figure from a file such as /proc/meminfo, where kibibytes follow each key; 0 if it is not there.
std::uint64_t bytes_listed(const std::string& file, std::string_view key);

/// Such as "1.5 GiB".
std::string spell_bytes(double bytes);

/// Reads a size with a unit, such as "64G", "1.5 TiB" or "500MB". Units are powers of 1024, as they are in
/// Slurm. Throws InputError.
std::uint64_t read_bytes(std::string_view text);

}  // namespace residua

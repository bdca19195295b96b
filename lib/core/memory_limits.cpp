#include "core/memory_limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>

#include "core/error.hpp"
#include "core/node.hpp"

namespace residua {
namespace {

namespace fs = std::filesystem;

/// Version 1 of control groups spells "no limit" as a number near 2^63.
constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 62;
constexpr std::string_view kUnits = "KMGTP";

/// `kUnlimited` for a file that is absent or says "max".
std::uint64_t limit_in(const fs::path& file) {
  std::uint64_t bytes = 0;
  return std::ifstream(file) >> bytes ? std::min(bytes, kUnlimited) : kUnlimited;
}

/// Of a list such as "72(x2),36"; 0 for a variable that is not set.
std::uint64_t largest_in_environment(const char* name) {
  const char* text = std::getenv(name);
  std::istringstream list(text != nullptr ? text : "");
  std::uint64_t largest = 0;
  for (std::string item; std::getline(list, item, ',');)
    largest = std::max<std::uint64_t>(largest, std::strtoull(item.c_str(), nullptr, 10));
  return largest;
}

bool lists_memory(const std::string& controllers) {
  return ("," + controllers + ",").find(",memory,") != std::string::npos;
}

/// This process's group in the hierarchy of one version, or an empty path.
fs::path own_group(const std::string& root, bool unified) {
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    if (unified ? controllers.empty() : lists_memory(controllers)) return group;
  }
  return {};
}

/// The folders of this process's control groups and of all their ancestors that it can see.
std::vector<fs::path> group_folders(const std::string& root) {
  std::vector<fs::path> folders;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::string skipped, shown, mounted, type, options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> shown >> mounted;
    std::istringstream(line.substr(std::min(line.find(" - "), line.size()))) >> skipped >> type >> skipped >>
        options;
    if (type != "cgroup2" && !(type == "cgroup" && lists_memory(options))) continue;
    // A container's mount may show only a part of the hierarchy.
    const fs::path below = own_group(root, type == "cgroup2").lexically_relative(shown);
    if (below.empty() || *below.begin() == "..") continue;
    folders.emplace_back(root + mounted);
    for (const fs::path& step : below) {
      if (step != ".") folders.push_back(folders.back() / step);
    }
  }
  return folders;
}

/// Version 2 limits swap by itself, and version 1 together with memory.
std::uint64_t group_limit(const fs::path& folder, std::uint64_t swap_bytes) {
  return std::min(
      {limit_in(folder / "memory.max") + std::min(swap_bytes, limit_in(folder / "memory.swap.max")),
       limit_in(folder / "memory.limit_in_bytes") + swap_bytes,
       limit_in(folder / "memory.memsw.limit_in_bytes")});
}

/// Containers may see different groups under one path.
std::string pool_of(const fs::path& folder) {
  struct stat status {};
  stat(folder.c_str(), &status);
  return fmt::format("{} {}", status.st_dev, status.st_ino);
}

/// Slurm gives mebibytes, and 0 for all of a node. Ranks that mpirun starts may see the processors of its
/// daemons' step, so those of the whole job count too.
MemoryLimit slurm_limit() {
  const std::uint64_t processors = std::max(largest_in_environment("SLURM_CPUS_ON_NODE"),
                                            largest_in_environment("SLURM_JOB_CPUS_PER_NODE"));
  const std::uint64_t per_node = largest_in_environment("SLURM_MEM_PER_NODE");
  const bool whole_node = per_node == 0 && std::getenv("SLURM_MEM_PER_NODE") != nullptr;
  const std::uint64_t mebibytes =
      std::max(per_node, largest_in_environment("SLURM_MEM_PER_CPU") * processors);
  return {whole_node ? 0 : mebibytes << 20, "the Slurm allocation", "slurm"};
}

/// Stands for a pool on this node.
std::size_t key_of(const MemoryLimit& limit) {
  return std::hash<std::string>()(fmt::format("{}\n{}", node_name(), limit.pool));
}

}  // namespace

std::vector<MemoryLimit> find_memory_limits(const std::string& root) {
  const std::uint64_t swap_bytes = bytes_listed(root + "/proc/meminfo", "SwapTotal:");
  std::vector<MemoryLimit> limits = {
      {bytes_listed(root + "/proc/meminfo", "MemTotal:") + swap_bytes, "the machine", "machine"},
      slurm_limit()};
  for (const fs::path& folder : group_folders(root))
    limits.push_back({group_limit(folder, swap_bytes), "the control group", pool_of(folder)});
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) limits.push_back({space.rlim_cur, "ulimit -v", ""});
  const auto is_none = [](const MemoryLimit& limit) { return limit.bytes == 0 || limit.bytes >= kUnlimited; };
  limits.erase(std::remove_if(limits.begin(), limits.end(), is_none), limits.end());
  return limits;
}

std::optional<MemoryShare> tightest_share(const Communicator& comm, const std::vector<MemoryLimit>& mine) {
  std::vector<std::size_t> keys(mine.size());
  std::transform(mine.begin(), mine.end(), keys.begin(), key_of);
  const std::vector<std::size_t> all = comm.gather_all(keys);
  MemoryShare tightest{kUnlimited, 1, {}};
  for (std::size_t index = 0; index < mine.size(); ++index) {
    const auto sharing = mine[index].pool.empty() ? 1 : std::count(all.begin(), all.end(), keys[index]);
    const MemoryShare share{mine[index].bytes, static_cast<int>(sharing), mine[index].source};
    if (share.bytes_per_rank() < tightest.bytes_per_rank()) tightest = share;
  }
  const double least = comm.min(tightest.bytes_per_rank());
  const int holder = comm.min(tightest.bytes_per_rank() == least ? comm.rank() : comm.size());
  comm.broadcast(tightest.bytes, holder);
  comm.broadcast(tightest.ranks, holder);
  comm.broadcast(tightest.source, holder);
  if (tightest.bytes == kUnlimited) return std::nullopt;
  return tightest;
}

std::uint64_t bytes_listed(const std::string& file, std::string_view key) {
  std::ifstream listing(file);
  std::uint64_t kibibytes = 0;
  for (std::string word; listing >> word;) {
    if (word == key) listing >> kibibytes;
  }
  return kibibytes * 1024;
}

std::string spell_bytes(double bytes) {
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 999.5 && unit + 1 < kUnits.size(); bytes /= 1024) ++unit;
  return fmt::format("{:.3g} {}iB", bytes, kUnits[unit]);
}

std::uint64_t read_bytes(std::string_view text) {
  std::string rest;
  for (const char letter : text) rest += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  std::istringstream words(rest);
  double number = 0;
  char letter = 0;
  rest.clear();
  words >> number >> letter >> rest;
  const std::size_t unit = kUnits.find(letter);
  const double bytes =
      unit == std::string_view::npos ? 0 : std::ldexp(number, 10 * static_cast<int>(unit + 1));
  if (bytes < 1 || bytes >= 0x1p62 || !words.eof() || !(rest.empty() || rest == "B" || rest == "IB"))
    throw InputError(fmt::format("\"{}\" is not a size such as 500M or 64G", text));
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace residua

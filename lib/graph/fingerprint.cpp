#include "graph/fingerprint.hpp"

#include <algorithm>
#include <cstring>

namespace residua {
namespace {

constexpr std::uint64_t kOddFactor = 0x9e3779b97f4a7c15;

std::uint64_t fold(std::uint64_t hash, std::uint64_t word) {
  return mix_bits((hash + 1) * kOddFactor + word);
}

std::uint64_t fold_real(std::uint64_t hash, double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return fold(hash, bits);
}

}  // namespace

std::uint64_t fingerprint_of(std::string_view bytes) {
  std::uint64_t hash = bytes.size();
  for (std::size_t first = 0; first < bytes.size(); first += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + first, std::min(sizeof word, bytes.size() - first));
    hash = fold(hash, word);
  }
  return hash;
}

std::uint64_t fingerprint_of(const Communicator& comm, const EdgeList& edges, GraphKind kind) {
  const VertexId undirected = kind == GraphKind::undirected ? 1 : 0;
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const VertexId source = edges.source[row];
    const VertexId target = edges.target[row];
    // In arithmetic, since a branch on the order of the ends is mispredicted on every other row.
    const VertexId first = source + (target - source) * (undirected & static_cast<VertexId>(target < source));
    // Such a row is on the homes of both its ends, and counts once.
    if (edges.at_home && home_rank(first, comm.size()) != comm.rank()) continue;
    std::uint64_t hash = fold(first, source ^ target ^ first);
    if (edges.weighted) hash = fold_real(hash, edges.weight[row]);
    if (edges.timed) hash = fold_real(hash, edges.time[row]);
    sum += hash;
  }
  for (const VertexId id : edges.declared) sum += fold(id, ~VertexId{0});
  return sum;
}

std::uint64_t fingerprint_of(const VertexAttributes& attributes) {
  std::uint64_t sum = 0;
  for (const AttributeColumn& column : attributes.columns) {
    const std::uint64_t name = fingerprint_of(column.name);
    for (std::size_t row = 0; row < attributes.ids.size(); ++row) {
      const std::uint64_t cell = fold(name, attributes.ids[row]);
      sum += column.numeric ? fold_real(cell, column.numbers[row])
                            : fold(cell, fingerprint_of(column.texts[row]));
    }
  }
  return sum;
}

}  // namespace residua

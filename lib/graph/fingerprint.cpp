#include "graph/fingerprint.hpp"

#include <algorithm>
#include <cstring>

#include "core/bits.hpp"

namespace residua {
namespace {

constexpr std::uint64_t kOddFactor = 0x9e3779b97f4a7c15;

std::uint64_t fold(std::uint64_t hash, std::uint64_t word) {
  return mix_bits((hash + 1) * kOddFactor + word);
}

std::uint64_t fold_real(std::uint64_t hash, double value) { return fold(hash, bits_of(value)); }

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
  const VertexId* const sources = edges.source.data();
  const VertexId* const targets = edges.target.data();
  // In arithmetic, since a branch on the order of the ends is mispredicted on every other row.
  const auto first_end = [=](std::size_t row) {
    const VertexId swapped = undirected & static_cast<VertexId>(targets[row] < sources[row]);
    return sources[row] ^ ((sources[row] ^ targets[row]) & -swapped);
  };
  const auto fold_ends = [=](std::size_t row) {
    return fold(first_end(row), sources[row] ^ targets[row] ^ first_end(row));
  };
  const bool is_plain = !edges.at_home && !edges.weighted && !edges.timed;
  std::uint64_t sum = 0;
  for (std::size_t row = 0; is_plain && row < edges.size(); ++row) sum += fold_ends(row);
  for (std::size_t row = 0; !is_plain && row < edges.size(); ++row) {
    // Such a row is on the homes of both its ends, and counts once.
    if (edges.at_home && home_rank(first_end(row), comm.size()) != comm.rank()) continue;
    std::uint64_t hash = fold_ends(row);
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

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/formats/formats.hpp"
#include "io/text/sample.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// A blank line is a vertex without neighbours, and only the line limit bounds a hub.
constexpr Dialect kMetisDialect{' ', Dialect::Comments::all, true, kMostLineBytes};
constexpr std::string_view kRemedy = "give --input-format edges if this is an edge list and not METIS";

struct MetisHeader {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::size_t vertex_fields = 0;  ///< The sizes and weights that come before a vertex's neighbours.
  bool has_edge_weights = false;
  TextPlace next;
};

MetisHeader read_header(const TextInput& input) {
  const Sample rows = sample_rows(input.head(), {' ', Dialect::Comments::all}, 1);
  Cells cells = rows.empty() ? Cells() : rows[0].cells;
  const std::size_t given = cells.size();
  cells.resize(4, "0");
  const std::optional<std::uint64_t> vertices = integer_id(cells[0]);
  const std::optional<std::uint64_t> edges = integer_id(cells[1]);
  const std::optional<std::uint64_t> weights = integer_id(cells[3]);
  const std::string flags = fmt::format("{:0>3}", cells[2]);
  if (given < 2 || given > 4 || !vertices || !edges || !weights || flags.size() > 3 ||
      flags.find_first_not_of("01") != std::string::npos) {
    input.refuse(
        rows.empty() ? 0 : rows[0].place.line,
        fmt::format("METIS starts with the numbers of vertices and edges, and format flags; {}", kRemedy));
  }
  const std::size_t vertex_fields =
      (flags[0] == '1' ? 1 : 0) + (flags[1] == '1' ? std::max<std::uint64_t>(*weights, 1) : 0);
  return {*vertices, *edges, vertex_fields, flags[2] == '1', rows[0].next};
}

/// Keeps each edge where its lower end lists it.
class MetisParser {
 public:
  MetisParser(const MetisHeader& header, EdgeList& edges) : header_(header), edges_(edges) {}

  void add_line(VertexId vertex, const std::vector<std::string_view>& fields) {
    if (fields.empty()) return;
    if (vertex > header_.vertices) {
      throw InputError(
          fmt::format("there are more lines than the {} vertices declared; {}", header_.vertices, kRemedy));
    }
    const std::size_t step = header_.has_edge_weights ? 2 : 1;
    if (fields.size() < header_.vertex_fields || (fields.size() - header_.vertex_fields) % step != 0) {
      throw InputError(
          fmt::format("a weight that the format flags promise is missing; fix the line, or {}", kRemedy));
    }
    for (std::size_t field = header_.vertex_fields; field < fields.size(); field += step) {
      const VertexId neighbour = integer_id(fields[field]).value_or(0);
      if (neighbour == 0 || neighbour > header_.vertices) {
        throw InputError(fmt::format("{} is not a vertex from 1 to {}; fix the line, or {}",
                                     shown(fields[field]), header_.vertices, kRemedy));
      }
      if (neighbour < vertex) imbalance_ -= mix_bits(mix_bits(neighbour) + vertex);
      if (neighbour > vertex) imbalance_ += mix_bits(mix_bits(vertex) + neighbour);
      if (neighbour < vertex) continue;
      edges_.source.push_back(vertex);
      edges_.target.push_back(neighbour);
      if (edges_.weighted) edges_.weight.push_back(read_weight(fields[field + 1], {'.', ' '}));
    }
  }

  /// Sums to 0 over the ranks if both ends list every edge.
  [[nodiscard]] std::uint64_t imbalance() const { return imbalance_; }

 private:
  const MetisHeader& header_;
  EdgeList& edges_;
  std::uint64_t imbalance_ = 0;
};

}  // namespace

KindHint read_metis(TextInput& input, GraphCollector& collector) {
  const Communicator& comm = input.comm();
  const MetisHeader header = read_header(input);
  EdgeList& edges = collector.edges();
  if (edges.timed) input.refuse(0, "METIS has no times; drop --time");
  if (edges.weighted && !header.has_edge_weights)
    input.refuse(0, "this METIS file has no edge weights; drop --weight");

  const std::uint64_t before = collector.rows();
  MetisParser parser(header, edges);
  input.start_at(header.next, kMetisDialect);
  for (VertexId first = 1; input.next_block();) {
    std::uint64_t lines = 0;
    agree(comm, [&] {
      input.parse_block([&](RecordReader& records) {
        while (records.next()) ++lines;
      });
    });
    VertexId vertex = first + comm.sum_before(lines);
    first += comm.sum(lines);
    agree(comm, [&] {
      input.parse_block([&](RecordReader& records) {
        while (records.next()) parser.add_line(vertex++, records.fields());
      });
    });
    collector.spill();
  }
  const auto found = comm.sum(collector.rows() - before);
  if (comm.sum(parser.imbalance()) != 0) {
    input.refuse(0, fmt::format("an edge is listed by only one of its ends; the file may be cut short, or {}",
                                kRemedy));
  }
  if (found != header.edges) {
    input.refuse(0, fmt::format("{} edges are declared and {} listed; correct the first line, or {}",
                                header.edges, found, kRemedy));
  }
  collector.end_file(input.name());
  collector.declare_numbered(header.vertices, found, input.name());
  collector.graph().facts.format = "METIS";
  if (edges.weighted) collector.graph().facts.weight = "weight";
  if (header.has_edge_weights && !edges.weighted) collector.note_unused("weight");
  if (header.vertex_fields > 0) collector.note_unused("vertex weights");
  return KindHint::undirected;
}

}  // namespace residua

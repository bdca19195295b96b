#include "graph/survey.hpp"

#include <algorithm>
#include <cmath>

#include "core/homes.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostSampled = std::size_t{1} << 16;
constexpr std::size_t kQuantiles = 64;
/// Fewer sampled edges at one vertex may be chance.
constexpr std::size_t kLeastEdgesOfHub = 8;

constexpr double quantile(std::size_t index) { return (static_cast<double>(index) + 0.5) / kQuantiles; }

/// Unrelated to the hash that chooses a vertex's home, and the same for both its roles.
constexpr std::uint64_t sampling_hash(VertexId id) { return mix_bits(without_role(id) + 0x9e3779b97f4a7c15); }

}  // namespace

double GraphProfile::reach(double share) const {
  double reached = 0;
  for (const double degree : degrees) reached += 1 - std::pow(1 - share, degree);
  return degrees.empty() ? 0 : reached / static_cast<double>(degrees.size());
}

GraphProfile assumed_profile(double vertices, double edges, GraphKind kind) {
  GraphProfile profile;
  profile.kind = kind;
  profile.rows = profile.edges = edges;
  profile.declared = vertices;
  profile.vertices = kind == GraphKind::directed ? 2 * vertices : vertices;
  profile.largest_id = static_cast<VertexId>(vertices) | (kind == GraphKind::undirected ? 0 : kTargetBit);
  // A vertex has degree d with chance (1 - more) more^d.
  const double more = 2 * edges / (2 * edges + profile.vertices);
  profile.connected = more * profile.vertices;
  for (std::size_t index = 0; index < kQuantiles; ++index)
    profile.degrees.push_back(1 + std::floor(std::log1p(-quantile(index)) / std::log(more)));
  return profile;
}

void GraphSurvey::Sample::keep(const Item& item) {
  items_.push_back(item);
  if (items_.size() < 2 * kMostSampled) return;
  combine();
  while (items_.size() > kMostSampled) thin(zeros_ + 1);
}

void GraphSurvey::Sample::combine() {
  std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
    return a.hash != b.hash ? a.hash < b.hash : a.first < b.first;
  });
  std::size_t kept = 0;
  for (const Item& item : items_) {
    if (kept > 0 && items_[kept - 1].hash == item.hash && items_[kept - 1].first == item.first) {
      items_[kept - 1].count += item.count;
    } else {
      items_[kept++] = item;
    }
  }
  items_.resize(kept);
}

void GraphSurvey::Sample::thin(int zeros) {
  zeros_ = zeros;
  const auto is_left_out = [&](const Item& item) { return !is_sampled(item.hash); };
  items_.erase(std::remove_if(items_.begin(), items_.end(), is_left_out), items_.end());
}

// No rank has thinned its part further than the whole must be, so the result is that of one rank.
void GraphSurvey::Sample::merge(const Communicator& comm) {
  thin(comm.max(zeros_));
  combine();
  const Buffer<Item> arrivals =
      route_home(comm, items_.size(), [&](std::size_t item) { return items_[item].hash; }).send(items_);
  items_.assign(arrivals.begin(), arrivals.end());
  combine();
  while (comm.sum<std::uint64_t>(items_.size()) > kMostSampled) thin(zeros_ + 1);
  items_ = comm.gather_all(items_);
}

void GraphSurvey::add_vertex(VertexId id, std::uint64_t ends) {
  largest_id_ = std::max(largest_id_, id);
  vertices_.add(sampling_hash(id), id, 0, ends);
}

void GraphSurvey::add_row(VertexId source, VertexId target, bool weightless) {
  if (kind_ != GraphKind::undirected) target |= kTargetBit;
  const bool loop = kind_ != GraphKind::bipartite && source == without_role(target);
  const bool dropped = loop || weightless;
  add_vertex(source, dropped ? 0 : 1);
  if (!loop) add_vertex(target, dropped ? 0 : 1);
  ++rows_;
  dropped_rows_ += dropped ? 1 : 0;
  const auto [low, high] = std::minmax(source, target);
  if (!dropped) edges_.add(mix_bits(mix_bits(~low) + high), low, high, 1);
}

void GraphSurvey::add(const EdgeList& edges) {
  weighted_ = edges.weighted;
  declared_ += edges.declared.size();
  for (const VertexId id : edges.declared) add_vertex(id, 0);
  for (std::size_t row = 0; row < edges.size(); ++row) {
    const bool weightless = edges.weighted && edges.weight[row] == 0;
    add_row(edges.source[row], edges.target[row], weightless);
    if (mirrored_ && edges.source[row] != edges.target[row])
      add_row(edges.target[row], edges.source[row], weightless);
  }
}

std::size_t GraphSurvey::take(EdgeList& edges) {
  add(edges);
  const std::size_t rows = edges.size();
  for (Buffer<VertexId>* ids : {&edges.source, &edges.target, &edges.declared}) ids->clear();
  for (Buffer<double>* values : {&edges.weight, &edges.time}) values->clear();
  return rows;
}

void GraphSurvey::declare(Share numbers, VertexId first_id) {
  declared_ += numbers.size();
  for (std::uint64_t number = numbers.first; number < numbers.last; ++number)
    add_vertex(first_id + number, 0);
}

void GraphSurvey::add_names(std::uint64_t count, std::uint64_t bytes) {
  names_ += count;
  name_bytes_ += bytes;
}

// Repeats are taken to fall evenly on all edges.
void GraphSurvey::describe_vertices(double edges_per_row, GraphProfile& profile) const {
  std::vector<double> degrees;
  std::vector<VertexId> named;
  for (const Sample::Item& vertex : vertices_.items()) {
    if (vertex.count > 0) degrees.push_back(std::max(1.0, static_cast<double>(vertex.count) * edges_per_row));
    if (is_named(vertex.first)) named.push_back(without_role(vertex.first));
  }
  std::sort(degrees.begin(), degrees.end());
  for (std::size_t index = 0; index < kQuantiles && !degrees.empty(); ++index)
    profile.degrees.push_back(
        degrees[static_cast<std::size_t>(quantile(index) * static_cast<double>(degrees.size()))]);
  profile.vertices = static_cast<double>(vertices_.items().size()) * vertices_.scale();
  profile.connected = static_cast<double>(degrees.size()) * vertices_.scale();
  // A name's two roles have one hash, so they are side by side.
  profile.names =
      static_cast<double>(std::unique(named.begin(), named.end()) - named.begin()) * vertices_.scale();
}

double GraphSurvey::largest_degree() const {
  std::vector<VertexId> ends;
  for (const Sample::Item& edge : edges_.items()) ends.insert(ends.end(), {edge.first, edge.second});
  std::sort(ends.begin(), ends.end());
  std::size_t longest = 0;
  for (std::size_t first = 0, last = 0; last < ends.size(); ++last) {
    if (ends[last] != ends[first]) first = last;
    longest = std::max(longest, last + 1 - first);
  }
  return longest >= kLeastEdgesOfHub || edges_.scale() == 1 ? static_cast<double>(longest) * edges_.scale()
                                                            : 0;
}

GraphProfile GraphSurvey::finish(const Communicator& comm) {
  const auto total = [&](std::uint64_t count) { return static_cast<double>(comm.sum(count)); };
  edges_.merge(comm);
  vertices_.merge(comm);
  GraphProfile profile;
  profile.kind = kind_;
  profile.weighted = comm.any(weighted_);
  profile.rows = total(rows_);
  profile.declared = total(declared_);
  const double kept_rows = profile.rows - total(dropped_rows_);
  profile.edges = std::min(kept_rows, static_cast<double>(edges_.items().size()) * edges_.scale());
  describe_vertices(profile.edges / std::max(kept_rows, 1.0), profile);
  profile.largest_degree = largest_degree();
  profile.largest_id = comm.max(largest_id_);
  const double names = total(names_);
  profile.name_bytes = total(name_bytes_) / std::max(names, 1.0);
  profile.attribute_bytes = total(attribute_bytes_);
  return profile;
}

}  // namespace residua

#include "io/formats/elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "io/attribute_rows.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// Collective. Divides the items from `first` on evenly among the ranks.
template <class T>
void deal_tail(const Communicator& comm, Buffer<T>& items, std::size_t first) {
  const std::size_t count = items.size() - first;
  const Router router(comm, count,
                      [&](std::size_t item) { return item * static_cast<std::size_t>(comm.size()) / count; });
  const Buffer<T> arrivals = router.send(Span<const T>(items.data() + first, count));
  items.resize(first);
  items.insert(items.end(), arrivals.begin(), arrivals.end());
}

/// Turns elements into rows, on rank 0.
class ElementRows {
 public:
  explicit ElementRows(GraphCollector& collector)
      : collector_(collector),
        numbers_('.', ' '),
        times_(collector.options().text, numbers_, collector.options().time) {}

  void add(const Element& element) {
    for (const auto& [name, value] : element.properties) {
      if ((element.is_edge ? edge_keys_ : node_keys_).insert(name).second) require_utf8(name);
    }
    if (edge_keys_.size() + node_keys_.size() > kMostElementKeys) {
      throw InputError(
          fmt::format("there are more than the limit of {} different attributes", kMostElementKeys));
    }
    element.is_edge ? add_edge(element) : add_node(element);
  }

  /// Collective. The properties of the nodes since the last call, whose ids are given.
  VertexAttributes take_attributes(Span<const VertexId> ids) {
    VertexAttributes rows{{ids.begin(), ids.end()}, {}};
    for (const std::string& name :
         gather_strings(collector_.comm(), StringList::of(column_order_)).strings()) {
      StringList& cells =
          rows.columns.emplace_back(AttributeColumn{name, false, {}, std::move(cells_[name])}).texts;
      cells.ends.resize(ids.size(), cells.bytes.size());
    }
    cells_.clear();
    column_order_.clear();
    nodes_ = 0;
    return rows;
  }

  /// Collective. Records what was used and what was not.
  void finish(const TextInput& input) {
    const Communicator& comm = input.comm();
    const ReadOptions& options = collector_.options();
    const Cells keys = gather_strings(comm, StringList::of({edge_keys_.begin(), edge_keys_.end()})).strings();
    const std::uint64_t unweighted = comm.sum(unweighted_);
    if (unweighted > 0 && !has_key(keys, options.weight)) {
      input.refuse(
          0, fmt::format("no edge has an attribute {} for --weight; edges have: {}", shown(options.weight),
                         keys.empty() ? "none" : fmt::to_string(fmt::join(keys, ", "))));
    }
    if (unweighted > 0) collector_.remark(fmt::format("{} edges without a weight count 1", unweighted));
    for (const std::string& key : keys) {
      if (!has_key({options.weight, options.time}, key)) collector_.note_unused(key);
    }
    GraphData& graph = collector_.graph();
    graph.facts.weight = options.weight;
    graph.facts.time = options.time;
    TimeFormat format = times_.format();
    comm.broadcast(format.pattern);
    collector_.end_file(input.name(), format);
  }

 private:
  using Cells = std::vector<std::string>;

  static bool has_key(const Cells& keys, const std::string& wanted) {
    return std::any_of(keys.begin(), keys.end(),
                       [&](const std::string& key) { return lower_case(key) == lower_case(wanted); });
  }

  static const std::string* property(const Element& element, const std::string& name) {
    for (const auto& [key, value] : element.properties) {
      if (lower_case(key) == lower_case(name)) return &value;
    }
    return nullptr;
  }

  void add_node(const Element& node) {
    collector_.edges().declared.push_back(collector_.id_of(node.id));
    for (const auto& [name, value] : node.properties) {
      require_utf8(value);
      const auto [column, is_new] = cells_.try_emplace(name);
      if (is_new) column_order_.push_back(name);
      StringList& cells = column->second;
      if (cells.size() > nodes_) continue;
      cells.ends.resize(nodes_, cells.bytes.size());
      cells.push_back(value);
    }
    ++nodes_;
  }

  void add_edge(const Element& edge) {
    EdgeList& edges = collector_.edges();
    const ReadOptions& options = collector_.options();
    if (edge.source.empty() || edge.target.empty())
      throw InputError("an edge lacks its source or target; add it or remove the edge");
    edges.source.push_back(collector_.id_of(edge.source));
    edges.target.push_back(collector_.id_of(edge.target));
    if (edges.weighted) {
      // Gephi leaves out weights of 1.
      const std::string* weight = property(edge, options.weight);
      unweighted_ += weight == nullptr ? 1 : 0;
      edges.weight.push_back(weight == nullptr ? 1 : read_weight(*weight, numbers_));
    }
    if (edges.timed) {
      const std::string* time = property(edge, options.time);
      if (time == nullptr)
        throw InputError(fmt::format("the edge has no attribute {} for --time", shown(options.time)));
      times_.learn(*time);
      edges.time.push_back(times_.read(*time));
    }
  }

  GraphCollector& collector_;
  NumberReader numbers_;
  TimeReader times_;
  std::set<std::string> node_keys_;
  std::set<std::string> edge_keys_;
  std::uint64_t unweighted_ = 0;
  std::size_t nodes_ = 0;
  std::map<std::string, StringList> cells_;
  Cells column_order_;
};

}  // namespace

KindHint read_elements(const TextInput& input, ElementParser* parser, GraphCollector& collector) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  const Communicator& comm = input.comm();
  EdgeList& edges = collector.edges();
  ElementRows rows(collector);
  VertexAttributes attributes;
  for (bool more = true; more; comm.broadcast(more)) {
    const std::size_t first_row = edges.size();
    const std::size_t first_node = edges.declared.size();
    collector.round([&] {
      std::vector<Element> elements;
      if (parser != nullptr) more = parser->parse(std::min(kPieceBytes, round_bytes()), elements);
      for (const Element& element : elements) {
        try {
          rows.add(element);
        } catch (const InputError& error) {
          throw InputError(at_line(input.name(), element.line, error.what()));
        }
      }
    });
    const Span<const VertexId> nodes(edges.declared.data() + first_node, edges.declared.size() - first_node);
    append_attributes(attributes, send_attributes_home(comm, rows.take_attributes(nodes)));
    deal_tail(comm, edges.declared, first_node);
    deal_tail(comm, edges.source, first_row);
    deal_tail(comm, edges.target, first_row);
    if (edges.weighted) deal_tail(comm, edges.weight, first_row);
    if (edges.timed) deal_tail(comm, edges.time, first_row);
    collector.spill();
  }
  rows.finish(input);
  infer_column_types(comm, attributes, {'.', ' '}, input.name(), collector.graph().facts.remarks);
  append_attributes(collector.graph().attributes, attributes);
  KindHint kind = parser != nullptr ? parser->kind() : KindHint::none;
  comm.broadcast(kind);
  return kind;
}

}  // namespace residua

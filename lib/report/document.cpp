#include "report/document.hpp"

#include <algorithm>
#include <cmath>

#include "core/exchange.hpp"

namespace residua {

Value known(double number) { return std::isfinite(number) ? Value(number) : Value(); }

List ResultTable::first_rows(std::size_t count) const {
  List first;
  const auto keep = [&](const List& batch) {
    std::copy_n(batch.begin(), std::min(batch.size(), count - first.size()), std::back_inserter(first));
  };
  stream ? stream->send(count, keep) : keep(rows);
  return first;
}

void ResultTable::spell_rows(const std::function<void(const List& rows, std::string& text)>& spell,
                             const std::function<void(std::string_view text)>& emit) const {
  std::string text;
  if (!stream) {
    spell(rows, text);
    return emit(text);
  }
  const Communicator& comm = stream->comm;
  std::string others;
  stream->send(stream->size, [&](const List& batch) {
    text.clear();
    spell(batch, text);
    std::vector<std::uint64_t> counts(static_cast<std::size_t>(comm.size()));
    counts[0] = comm.is_root() ? 0 : text.size();
    const Exchange to_root(comm, counts);
    others.resize(to_root.received());
    to_root.forward(text.data(), others.data());
    if (!comm.is_root()) return;
    emit(text);
    emit(others);
  });
}

void write_document(const Document& document, Format format, std::ostream& out) {
  switch (format) {
    case Format::text:
      return write_text(document, out);
    case Format::json:
      return write_json(document, out);
    case Format::csv:
      return write_csv(document, out);
  }
}

}  // namespace residua

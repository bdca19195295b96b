#include "report/stored.hpp"

#include <fmt/core.h>

#include <limits>

namespace residua {
namespace {

template <class Content>
const Content& content_or_empty(const Value& value) {
  static const Content kEmpty;
  const Content* content = std::get_if<Content>(&value.content);
  return content != nullptr ? *content : kEmpty;
}

}  // namespace

Stored Stored::operator[](std::string_view key) const {
  for (const auto& [name, field] : fields()) {
    if (name == key) return Stored(field);
  }
  return {};
}

Stored Stored::operator[](std::size_t index) const {
  return index < list().size() ? Stored(list()[index]) : Stored();
}

bool Stored::exists() const { return !std::holds_alternative<std::monostate>(value().content); }

const Value& Stored::value() const {
  static const Value kNothing;
  return value_ != nullptr ? *value_ : kNothing;
}

const Record& Stored::fields() const { return content_or_empty<Record>(value()); }
const List& Stored::list() const { return content_or_empty<List>(value()); }
std::vector<Stored> Stored::items() const { return {list().begin(), list().end()}; }

double Stored::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value().content)) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&value().content);
  return real != nullptr ? *real : std::numeric_limits<double>::quiet_NaN();
}

std::size_t Stored::count() const {
  const auto* whole = std::get_if<std::int64_t>(&value().content);
  return whole != nullptr && *whole > 0 ? static_cast<std::size_t>(*whole) : 0;
}

std::string Stored::text() const {
  return std::visit(
      [](const auto& content) {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(content)>> ||
                      std::is_same_v<decltype(content), const std::string&>) {
          return fmt::format("{}", content);
        } else {
          return std::string();
        }
      },
      value().content);
}

}  // namespace residua

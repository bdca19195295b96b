#include <istream>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "report/stored.hpp"

namespace residua {
namespace {

constexpr std::size_t kDeepest = 64;

/// Builds a Value as the text goes by. The library's own way to drop rows takes time quadratic in them.
class ValueBuilder final : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return add({}); }
  bool boolean(bool truth) override { return add(truth); }
  bool number_integer(std::int64_t number) override { return add(number); }
  bool number_unsigned(std::uint64_t number) override {
    const bool fits = number <= std::uint64_t{std::numeric_limits<std::int64_t>::max()};
    return add(fits ? Value(number) : Value(static_cast<double>(number)));
  }
  bool number_float(double number, const std::string& /*spelling*/) override { return add(number); }
  bool string(std::string& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return add({}); }

  bool start_object(std::size_t /*size*/) override { return open(Record()); }
  bool end_object() override { return close(); }
  bool start_array(std::size_t /*size*/) override { return open(List()); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    std::get<Record>(open_.back().content).emplace_back(name, Value());
    return true;
  }

  bool parse_error(std::size_t place, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    throw InputError("it is not JSON, or is cut short, at byte " + std::to_string(place));
  }

  Value whole;

 private:
  bool open(Value container) {
    if (open_.size() == kDeepest) throw InputError("it is nested too deeply to be a result");
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Value finished = std::move(open_.back());
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add(Value value) {
    if (open_.empty()) {
      whole = std::move(value);
    } else if (auto* fields = std::get_if<Record>(&open_.back().content)) {
      fields->back().second = std::move(value);
    } else if (List& items = std::get<List>(open_.back().content);
               items.size() < kMostStoredRows || !in_abridged_table()) {
      items.push_back(std::move(value));
    }
    return true;
  }

  [[nodiscard]] bool in_abridged_table() const {
    const auto* members = std::get_if<Record>(&open_[0].content);
    return open_.size() == 2 && (members == nullptr || members->back().first != "sets");
  }

  std::vector<Value> open_;  ///< The containers that have not ended, outermost first.
};

}  // namespace

Value parse_json(std::istream& in) {
  ValueBuilder builder;
  nlohmann::json::sax_parse(in, &builder);
  return std::move(builder.whole);
}

}  // namespace residua

#include "apps/frame/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace residua {
namespace {

template <class Number>
bool parse(const std::string& word, Number& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

/// Also such as 1e9.
bool parse_whole(const std::string& word, std::uint64_t& number) {
  if (parse(word, number)) return true;
  double real = 0;
  if (word.find_first_of("eE") == std::string::npos || !parse(word, real) || !(real >= 0 && real < 0x1p53))
    return false;
  number = static_cast<std::uint64_t>(real);
  return static_cast<double>(number) == real;
}

[[noreturn]] void refuse(const std::string& word, const std::string& kind, const std::string& range) {
  throw InputError(fmt::format("\"{}\" is not {}{}", word, kind, range.empty() ? "" : " " + range));
}

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t place = 1; place < row.size(); ++place) {
      const std::size_t replaced = diagonal + (letter == to[place - 1] ? 0 : 1);
      diagonal = std::exchange(row[place], std::min({replaced, row[place] + 1, row[place - 1] + 1}));
    }
  }
  return row.back();
}

template <class Number>
Setting& add_numbers(Settings& settings, std::string name, std::vector<Number>& variable, std::string help) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  Words initial;
  for (const Number number : variable) initial.push_back(fmt::to_string(number));
  const auto store = [&variable](const Setting& self) {
    variable.clear();
    for (const std::string& word : self.items()) {
      if constexpr (kWhole) {
        variable.push_back(static_cast<Number>(self.whole(word, std::numeric_limits<Number>::max())));
      } else {
        variable.push_back(self.real(word));
      }
    }
  };
  return settings
      .add_custom(std::move(name), kWhole ? "N,..." : "X,...", std::move(initial), std::move(help), store,
                  Setting::Arity::many)
      .bound_to(&variable);
}

}  // namespace

Words split(const std::string& word, char separator) {
  Words pieces(1);
  for (const char letter : word) {
    if (letter == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

Words split_all(const Words& words) {
  Words pieces;
  for (const std::string& word : words) {
    for (std::string& piece : split(word, ',')) pieces.push_back(std::move(piece));
  }
  return pieces;
}

std::string suggestion(const std::string& unknown, const Words& names) {
  std::string nearest;
  std::size_t least = std::max<std::size_t>(2, unknown.size() / 3) + 1;
  for (const std::string& name : names) {
    const bool prefix = std::min(name.size(), unknown.size()) >= 3 &&
                        (name.rfind(unknown, 0) == 0 || unknown.rfind(name, 0) == 0);
    const std::size_t distance = std::min(edit_distance(unknown, name), prefix ? 2 : least);
    if (distance < least) nearest = name;
    least = std::min(least, distance);
  }
  return nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest);
}

Setting& Setting::within(double low, double high) {
  least = low;
  most = high;
  range = spell_range(low, high);
  return *this;
}

Setting& Setting::bound_to(const void* address) {
  variable = address;
  return *this;
}

Setting& Setting::shown_as(std::string placeholder) {
  type = std::move(placeholder);
  return *this;
}

Setting& Setting::written() {
  is_written = true;
  return shown_as("FILE");
}

Setting& Setting::short_flag(char flag) {
  letter = flag;
  return *this;
}

Setting& Setting::only_with(std::string other) {
  companion = std::move(other);
  return *this;
}

Setting& Setting::required() {
  needed = true;
  initial.clear();
  return *this;
}

Setting& Setting::then(std::function<void()> follow_up) {
  store = [first = std::move(store), follow_up = std::move(follow_up)](const Setting& self) {
    first(self);
    follow_up();
  };
  return *this;
}

Setting& Setting::argument() {
  positional = true;
  return required();
}

std::string Setting::spelling() const {
  if (!positional) return (name.size() == 1 ? "-" : "--") + name;
  std::string capitals = name;
  for (char& each : capitals) each = static_cast<char>(std::toupper(each));
  return capitals;
}

void Setting::assign(Words given_words, const std::string& place) {
  words = std::move(given_words);
  given = true;
  try {
    if (arity != Arity::many && words.size() != 1) throw InputError("takes one value, not a list");
    store(*this);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", place, error.what()));
  }
}

Words Setting::items() const { return words == Words{"none"} ? Words() : split_all(words); }

double Setting::real(const std::string& word) const {
  double number = 0;
  if (!parse(word, number) || !std::isfinite(number) || number < least || number > most)
    refuse(word, "a number", range);
  return number;
}

std::uint64_t Setting::whole(const std::string& word, std::uint64_t largest) const {
  std::uint64_t number = 0;
  if (!parse_whole(word, number) || number > largest || static_cast<double>(number) < least ||
      static_cast<double>(number) > most) {
    refuse(word, "a whole number", range.empty() ? fmt::format("from 0 to {}", largest) : range);
  }
  return number;
}

void Settings::group(std::string title, const std::function<void()>& declare) {
  std::string outer = std::exchange(group_, std::move(title));
  declare();
  group_ = std::move(outer);
}

void Settings::guard(const std::function<void()>& check, const std::function<void()>& declare) {
  const std::size_t first = all_.size();
  declare();
  for (std::size_t index = first; index < all_.size(); ++index) {
    all_[index].afterwards = [check, own = std::move(all_[index].afterwards)] {
      check();
      if (own) own();
    };
  }
}

Setting& Settings::add_name(std::string name, std::string& variable, const Words& names, std::string help) {
  return add_named(std::move(name), names, variable.empty() ? Words() : Words{variable}, std::move(help),
                   [&variable, names](std::size_t index) { variable = names[index]; });
}

Setting& Settings::add_custom(std::string name, std::string type, Words initial, std::string help,
                              std::function<void(const Setting&)> store, Setting::Arity arity) {
  if (find(name) != nullptr) throw std::logic_error("the setting " + name + " is defined twice");
  Setting& setting = all_.emplace_back();
  setting.name = std::move(name);
  setting.help = std::move(help);
  setting.group = group_;
  setting.type = std::move(type);
  setting.initial = fmt::to_string(fmt::join(initial, ","));
  setting.arity = arity;
  setting.words = std::move(initial);
  setting.store = std::move(store);
  return setting;
}

Setting& Settings::add(std::string name, bool& variable, std::string help) {
  const auto store = [&variable](const Setting& self) {
    if (self.words[0] != "true" && self.words[0] != "false") refuse(self.words[0], "true or false", "");
    variable = self.words[0] == "true";
  };
  return add_custom(std::move(name), "", variable ? Words{"true"} : Words{}, std::move(help), store,
                    Setting::Arity::none);
}

Setting& Settings::add(std::string name, double& variable, std::string help) {
  return add_custom(std::move(name), "X", {fmt::to_string(variable)}, std::move(help),
                    [&variable](const Setting& self) { variable = self.real(self.words[0]); })
      .bound_to(&variable);
}

Setting& Settings::add(std::string name, std::string& variable, std::string help) {
  return add_custom(std::move(name), "TEXT", variable.empty() ? Words{} : Words{variable}, std::move(help),
                    [&variable](const Setting& self) { variable = self.words[0]; });
}

Setting& Settings::add(std::string name, Words& variable, std::string help) {
  return add_custom(
      std::move(name), "TEXT", variable, std::move(help),
      [&variable](const Setting& self) { variable = self.words; }, Setting::Arity::many);
}

Setting& Settings::add(std::string name, std::vector<double>& variable, std::string help) {
  return add_numbers(*this, std::move(name), variable, std::move(help));
}

Setting& Settings::add(std::string name, std::vector<int>& variable, std::string help) {
  return add_numbers(*this, std::move(name), variable, std::move(help));
}

Setting& Settings::add(std::string name, std::optional<std::size_t>& variable, std::string help) {
  return add_custom(std::move(name), "N", {}, std::move(help),
                    [&variable](const Setting& self) {
                      variable = self.whole(self.words[0], std::numeric_limits<std::size_t>::max());
                    })
      .bound_to(&variable);
}

Setting& Settings::add_list(std::string name, Words& variable, std::string help) {
  return add_custom(
      std::move(name), "NAME,...", variable, std::move(help),
      [&variable](const Setting& self) { variable = split_all(self.words); }, Setting::Arity::many);
}

Setting& Settings::add_named(std::string name, const Words& names, Words initial, std::string help,
                             std::function<void(std::size_t)> choose) {
  const auto store = [names, choose = std::move(choose)](const Setting& self) {
    const auto found = std::find(names.begin(), names.end(), self.words[0]);
    if (found == names.end()) refuse(self.words[0], self.range + suggestion(self.words[0], names), "");
    choose(static_cast<std::size_t>(found - names.begin()));
  };
  Setting& setting = add_custom(std::move(name), "NAME", std::move(initial), std::move(help), store);
  setting.range = fmt::format("one of {}", fmt::join(names, ", "));
  setting.choices = names;
  return setting;
}

void Settings::limit(const Ranges& ranges) {
  for (const Range& allowed : ranges) {
    for (Setting& setting : all_) {
      if (setting.variable == allowed.address)
        setting.within(std::max(setting.least, allowed.least), std::min(setting.most, allowed.most));
    }
  }
}

Setting* Settings::find(const std::string& name) {
  const auto found =
      std::find_if(all_.begin(), all_.end(), [&](const Setting& each) { return each.name == name; });
  return found == all_.end() ? nullptr : &*found;
}

Record Settings::record() const {
  Record fields;
  for (const Setting& setting : all_) {
    if (setting.words.empty()) continue;
    fields.emplace_back(
        setting.name, setting.arity == Setting::Arity::many ? Value(setting.words) : Value(setting.words[0]));
  }
  return fields;
}

}  // namespace residua

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/ranges.hpp"
#include "report/document.hpp"

namespace residua {

using Words = std::vector<std::string>;

/// One thing that a user can set. Its flag, its key in a configuration file, its help and its row in the
/// reference all come from here.
struct Setting {
  enum class Arity { none, one, many };

  std::string name;
  std::string help;
  std::string group;
  std::string type;  ///< What stands for the value in help.
  std::string range;
  Words choices;        ///< The names that it takes, if it takes names.
  std::string initial;  ///< The default, as it would be typed; empty for none.
  Arity arity = Arity::one;
  char letter = 0;
  bool positional = false;
  std::string companion;  ///< A setting without which this one does nothing.
  bool needed = false;
  bool is_written = false;
  bool given = false;  ///< Whether a flag or the configuration file set it.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  Words words;                     ///< What was given, or else the default.
  const void* variable = nullptr;  ///< If that holds numbers.

  /// Reads `words` into the variable, or throws an InputError that says what it expected.
  std::function<void(const Setting&)> store;

  /// Runs for a given setting once all are stored, to check it against the others. It may throw an
  /// InputError.
  std::function<void()> afterwards;

  /// Both ends are allowed. For a variable of the library's, see `Settings::limit`.
  Setting& within(double low, double high);
  Setting& bound_to(const void* address);
  Setting& shown_as(std::string placeholder);
  Setting& short_flag(char flag);
  Setting& required();
  /// Refuses any value but the default unless the setting `other` is given too.
  Setting& only_with(std::string other);
  /// Names a file that the command writes. The frame checks first that it can, and that no input is lost.
  Setting& written();
  /// Runs after a given value is stored, to check it further or pass it on. It may throw an InputError.
  Setting& then(std::function<void()> follow_up);
  /// Required, and given by its place rather than by a flag.
  Setting& argument();

  /// "--name", "-k", or an argument's "NAME".
  [[nodiscard]] std::string spelling() const;

  /// Stores what the user gave. An error starts with `place`.
  void assign(Words given_words, const std::string& place);

  /// The pieces of its words between commas; none for "none".
  [[nodiscard]] Words items() const;

  /// Parts of `store`. They throw unless the word is a number within the range.
  [[nodiscard]] double real(const std::string& word) const;
  [[nodiscard]] std::uint64_t whole(const std::string& word, std::uint64_t largest) const;
};

/// The pieces of a word between separators.
Words split(const std::string& word, char separator);

/// The pieces of all the words between commas.
Words split_all(const Words& words);

/// "; did you mean X?" for the name nearest to `unknown`, or nothing if none is near.
std::string suggestion(const std::string& unknown, const Words& names);

/// The settings of one command. Each is bound to a variable, whose type is the setting's and whose value on
/// binding is its default.
class Settings {
 public:
  /// A variable that lives as long as the settings do, wherever they are moved.
  template <class T>
  T& make() {
    return *std::static_pointer_cast<T>(variables_.emplace_back(std::make_shared<T>()));
  }

  /// Names the settings added while `declare` runs. Help and the reference show a group once, under this
  /// title.
  void group(std::string title, const std::function<void()>& declare);

  /// Has `check`, which may throw an InputError, run first of the `afterwards` of each setting that `declare`
  /// adds.
  void guard(const std::function<void()>& check, const std::function<void()>& declare);

  Setting& add(std::string name, bool& variable, std::string help);
  Setting& add(std::string name, double& variable, std::string help);
  Setting& add(std::string name, std::string& variable, std::string help);
  /// Given by repeating the flag.
  Setting& add(std::string name, Words& variable, std::string help);
  // These are given with commas between. A list of numbers may be "none".
  Setting& add(std::string name, std::vector<double>& variable, std::string help);
  Setting& add(std::string name, std::vector<int>& variable, std::string help);
  Setting& add_list(std::string name, Words& variable, std::string help);

  template <class Unsigned, class = std::enable_if_t<std::is_integral_v<Unsigned>>>
  Setting& add(std::string name, Unsigned& variable, std::string help) {
    return add_custom(std::move(name), "N", {std::to_string(variable)}, std::move(help),
                      [&variable](const Setting& self) {
                        variable = static_cast<Unsigned>(
                            self.whole(self.words[0], std::numeric_limits<Unsigned>::max()));
                      })
        .bound_to(&variable);
  }

  /// A count with no default.
  Setting& add(std::string name, std::optional<std::size_t>& variable, std::string help);

  /// One of several names, each standing for a value.
  template <class T>
  Setting& add_choice(std::string name, T& variable, const std::vector<std::pair<std::string, T>>& choices,
                      std::string help) {
    Words names;
    Words initial;
    for (const auto& [spelling, value] : choices) {
      names.push_back(spelling);
      if (value == variable) initial = {spelling};
    }
    return add_named(std::move(name), names, std::move(initial), std::move(help),
                     [&variable, choices](std::size_t index) { variable = choices[index].second; });
  }

  /// One of several names, which stand for themselves.
  Setting& add_name(std::string name, std::string& variable, const Words& names, std::string help);

  /// A value with a syntax of its own.
  Setting& add_custom(std::string name, std::string type, Words initial, std::string help,
                      std::function<void(const Setting&)> store, Setting::Arity arity = Setting::Arity::one);

  /// Holds the settings that have been added to the library's ranges for their variables.
  void limit(const Ranges& ranges);

  [[nodiscard]] std::deque<Setting>& all() { return all_; }
  [[nodiscard]] const std::deque<Setting>& all() const { return all_; }
  [[nodiscard]] Setting* find(const std::string& name);

  /// Every setting that has a value, as it would be typed, for the record of a run.
  [[nodiscard]] Record record() const;

 private:
  Setting& add_named(std::string name, const Words& names, Words initial, std::string help,
                     std::function<void(std::size_t)> choose);

  std::deque<Setting> all_;
  std::vector<std::shared_ptr<void>> variables_;
  std::string group_;
};

}  // namespace residua

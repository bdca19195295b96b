#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/span.hpp"

namespace residua::learning {

// All that the program shares with the module of library classifiers, which it loads only when one is asked
// for. Rows are standardised, and stored one after the other.

class TrainedClassifier {
 public:
  virtual ~TrainedClassifier() = default;

  /// For each row, a number that rises or falls with the odds of a link.
  [[nodiscard]] virtual std::vector<float> margins(Span<const float> rows, std::size_t width) const = 0;
};

class ClassifierModule {
 public:
  /// The name of the module's `const ClassifierModule*()`, which changes whenever this header does.
  static constexpr const char* kEntry = "residua_classifiers_1";

  virtual ~ClassifierModule() = default;

  /// The trained classifier as text. There are rows of both classes.
  [[nodiscard]] virtual std::string train(const std::string& name, Span<const float> rows,
                                          Span<const std::uint8_t> links, std::uint64_t seed) const = 0;

  [[nodiscard]] virtual std::unique_ptr<TrainedClassifier> load(const std::string& name,
                                                                const std::string& text) const = 0;
};

}  // namespace residua::learning

#pragma once

#include <cstdint>

#include "core/error.hpp"
#include "learning/parts.hpp"

namespace residua::learning {

// The writer and the reader of a part take the same calls, so one function lists its fields for both. Fields
// are strings, doubles, floats, and counts or enums below 2^31.

struct PartWriter {
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  template <class Items, class Transfer>
  void each(const Items& items, const Transfer& transfer) {
    put(items.size());
    for (const auto& item : items) transfer(item);
  }

  void put(const std::string& word) { part.words.push_back(word); }
  template <class Number>
  void put(Number number) {
    part.numbers.push_back(static_cast<double>(number));
  }

  ModelPart part;
};

/// Throws an InputError where the part does not hold what is asked for.
struct PartReader {
  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  template <class Items, class Transfer>
  void each(Items& items, const Transfer& transfer) {
    std::size_t count = 0;
    for (get(count); count > 0; --count) transfer(items.emplace_back());
  }

  void get(std::string& word) {
    require(words < part.words.size());
    word = part.words[words++];
  }
  void get(double& number) {
    require(numbers < part.numbers.size());
    number = part.numbers[numbers++];
  }
  void get(float& number) {
    double exact = 0;
    get(exact);
    number = static_cast<float>(exact);
  }
  template <class Count>
  void get(Count& count) {
    double number = 0;
    get(number);
    require(number >= 0 && number < 0x1p31);
    count = static_cast<Count>(static_cast<std::uint32_t>(number));
  }

  static void require(bool is_sound) {
    if (!is_sound) throw InputError(kDamagedModel);
  }

  const ModelPart& part;
  std::size_t words = 0;
  std::size_t numbers = 0;
};

}  // namespace residua::learning

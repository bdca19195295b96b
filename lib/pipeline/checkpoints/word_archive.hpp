#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace residua {

// A small record as 64-bit words, which a store keeps with a checksum. The writer and the reader take the
// same calls, so one function lists a record's fields for both. Fields are numbers, enums, strings, optionals
// and vectors.

class WordWriter {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  /// A list whose items `transfer` takes apart.
  template <class Items, class Transfer>
  void each(const Items& items, const Transfer& transfer) {
    words_.push_back(items.size());
    for (const auto& item : items) transfer(item);
  }

  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

 private:
  template <class Field>
  void put(const std::optional<Field>& field) {
    put(field.has_value());
    if (field) put(*field);
  }

  template <class Field>
  void put(const Field& field) {
    if constexpr (std::is_class_v<Field>) {
      each(field, [this](const auto& item) { put(item); });
    } else if constexpr (std::is_same_v<Field, double>) {
      std::memcpy(&words_.emplace_back(), &field, sizeof field);
    } else {
      words_.push_back(static_cast<std::uint64_t>(field));
    }
  }

  std::vector<std::uint64_t> words_;
};

/// All ranks must read the same words: running out of them is a SharedError.
class WordReader {
 public:
  WordReader(std::vector<std::uint64_t> words, std::string path)
      : words_(std::move(words)), path_(std::move(path)) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  template <class Items, class Transfer>
  void each(Items& items, const Transfer& transfer) {
    items.clear();
    for (std::uint64_t left = next(); left > 0; --left) {
      items.push_back({});
      transfer(items.back());
    }
  }

 private:
  std::uint64_t next() {
    if (place_ == words_.size()) {
      throw SharedError(ExitCode::bad_input, path_ + ": the file is damaged; restore it or start again");
    }
    return words_[place_++];
  }

  template <class Field>
  void get(std::optional<Field>& field) {
    field.reset();
    if (next() != 0) get(field.emplace());
  }

  template <class Field>
  void get(Field& field) {
    if constexpr (std::is_class_v<Field>) {
      each(field, [this](auto& item) { get(item); });
    } else if constexpr (std::is_same_v<Field, double>) {
      const std::uint64_t bits = next();
      std::memcpy(&field, &bits, sizeof field);
    } else {
      field = static_cast<Field>(next());
    }
  }

  std::vector<std::uint64_t> words_;
  std::string path_;
  std::size_t place_ = 0;
};

}  // namespace residua

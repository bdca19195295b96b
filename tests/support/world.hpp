#pragma once

#include <cstddef>

#include "core/communicator.hpp"
#include "core/exchange.hpp"

namespace residua::test {

/// All the ranks that run this test.
const Communicator& world();

/// This rank alone, for the one-rank result that a distributed one must equal.
const Communicator& alone();

/// Lowers the round size while it lives.
class SmallRounds {
 public:
  explicit SmallRounds(std::size_t bytes) { set_round_bytes(bytes); }
  ~SmallRounds() { set_round_bytes(before_); }
  SmallRounds(const SmallRounds&) = delete;
  SmallRounds& operator=(const SmallRounds&) = delete;

 private:
  std::size_t before_ = round_bytes();
};

}  // namespace residua::test

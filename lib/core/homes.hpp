#pragma once

#include "core/exchange.hpp"
#include "core/ids.hpp"

namespace residua {

/// Collective. Item i of `count` goes to the `home_rank` of `key_of(i)`, a vertex or any other 64-bit key.
template <class KeyOf>
Router route_home(const Communicator& comm, std::size_t count, const KeyOf& key_of) {
  return {comm, count, [&](std::size_t item) { return home_rank(key_of(item), comm.size()); }};
}

}  // namespace residua

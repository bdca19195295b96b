#pragma once

#include <vector>

#include "core/communicator.hpp"

namespace residua::learning {

/// Collective. Deals out some tasks that any rank could do. `work(task, results)` appends the results of one,
/// and every rank gets those of all, in order. So nothing depends on the rank count.
template <class Result, class Work>
std::vector<Result> deal_out(const Communicator& comm, std::size_t tasks, const Work& work) {
  std::vector<Result> mine;
  const Share share = even_share(tasks, comm);
  for (std::size_t task = share.first; task < share.last; ++task) work(task, mine);
  return comm.gather_all(mine);
}

}  // namespace residua::learning

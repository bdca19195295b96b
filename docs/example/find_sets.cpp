// Finds a clique among random edges held in memory. Only the even ranks take part.
#include <mpi.h>

#include <iostream>
#include <random>
#include <residua/residua.hpp>

namespace {

/// Any rank may hold any edge.
residua::EdgeList my_edges(const residua::Communicator& comm) {
  residua::EdgeList edges;
  const auto add = [&edges](residua::VertexId source, residua::VertexId target) {
    edges.source.push_back(source);
    edges.target.push_back(target);
  };
  std::mt19937_64 random(static_cast<unsigned>(comm.rank()));
  for (int edge = 0; edge < 40000 / comm.size(); ++edge) add(random() % 10000, random() % 10000);
  for (residua::VertexId first = 100; comm.is_root() && first < 110; ++first) {
    for (residua::VertexId second = first + 1; second < 110; ++second) add(first, second);
  }
  return edges;
}

void find_sets(MPI_Comm ranks) {
  residua::Job job{residua::Communicator(ranks)};
  const residua::DetectResult result =
      residua::run_detect(job, residua::rows_in_memory(job, my_edges(job.comm)));
  if (!job.comm.is_root()) return;
  for (const residua::AnomalousSet& set : result.detection.sets) {
    std::cout << "p = " << set.p_value << ":";
    for (const residua::VertexId vertex : set.vertices) std::cout << ' ' << vertex;
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  if (rank % 2 == 0) find_sets(half);
  MPI_Comm_free(&half);
  MPI_Finalize();
}

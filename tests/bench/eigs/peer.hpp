#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace residua::bench {

/// One rank's part of a request from compare.py; solvers.py describes it.
struct PeerRequest {
  PeerRequest(char** words, int rank)
      : folder(words[1]),
        count(std::stoi(words[2])),
        tolerance(std::stod(words[3])),
        first_row(std::stoi(words[4 + rank])),
        last_row(std::stoi(words[5 + rank])) {
    std::ifstream file(folder + "/edges.bin", std::ios::binary);
    for (std::int32_t ends[2]; file.read(reinterpret_cast<char*>(ends), sizeof ends);) {
      for (const int side : {0, 1}) {
        if (ends[side] < first_row || ends[side] >= last_row) continue;
        rows.push_back(ends[side] - first_row);
        columns.push_back(ends[1 - side]);
      }
    }
  }

  /// The basis size that suits these solvers, whose defaults are smaller and slower.
  [[nodiscard]] int basis_size() const { return std::max(2 * count + 4, 16); }

  /// `values` are this rank's rows of the vectors, row by row.
  void write_vectors(const double* values) const {
    std::fstream file(folder + "/vectors.bin", std::ios::binary | std::ios::in | std::ios::out);
    const std::streamoff row_bytes = count * std::streamoff{sizeof(double)};
    file.seekp(first_row * row_bytes);
    file.write(reinterpret_cast<const char*>(values), (last_row - first_row) * row_bytes);
  }

  static void print_result(double seconds, const std::vector<double>& eigenvalues) {
    fmt::print("{{\"seconds\": {}, \"eigenvalues\": [{}]}}\n", seconds, fmt::join(eigenvalues, ", "));
  }

  std::string folder;
  int count;
  double tolerance;
  int first_row;
  int last_row;
  std::vector<int> rows;  ///< Of this rank's nonzeros, from its first row.
  std::vector<int> columns;
};

}  // namespace residua::bench

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/store.hpp"
#include "study/scaling.hpp"

namespace residua {
namespace {

ScalingPoint point_from(const nlohmann::json& row) {
  const auto real = [&](const char* key) { return row.at(key).is_null() ? NAN : row.at(key).get<double>(); };
  return {row.at("kind") == "weak" ? ScalingKind::weak : ScalingKind::strong,
          row.at("basis") == "measured",
          row.at("setup"),
          row.at("ranks"),
          row.at("oversubscribed"),
          row.at("vertices"),
          row.at("edges"),
          row.at("volume"),
          row.at("max_messages"),
          {real("seconds"), real("seconds_low"), real("seconds_high")},
          real("products"),
          real("seconds_per_product")};
}

}  // namespace

std::vector<ScalingPoint> read_scaling_points(const Communicator& comm, const std::string& path) {
  const bool is_hdf5 = comm.any(comm.is_root() && is_hdf5_file(path));
  const std::string stored = is_hdf5 ? StoreReader(comm, path).read_text("result") : "";
  return agree(comm, [&] {
    std::vector<ScalingPoint> points;
    if (!comm.is_root()) return points;
    std::ifstream file(path);
    if (!file) throw InputError(path + ": cannot be read; give what study scaling -o wrote");
    try {
      const nlohmann::json result = is_hdf5 ? nlohmann::json::parse(stored) : nlohmann::json::parse(file);
      // Modelled points rest on the parameters of their own run, so only measured ones are gathered.
      for (const nlohmann::json& row : result.at("points")) {
        if (row.at("basis") == "measured") points.push_back(point_from(row));
      }
    } catch (const std::exception&) {
      throw InputError(path +
                       ": is not a result of study scaling; give the JSON or HDF5 file that its -o wrote");
    }
    return points;
  });
}

}  // namespace residua

#include <istream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "io/result_file.hpp"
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
  std::vector<ScalingPoint> points;
  read_result_file(comm, path, "give the JSON or HDF5 file that study scaling -o wrote",
                   [&](std::istream& json) {
                     try {
                       const nlohmann::json result = nlohmann::json::parse(json);
                       // Modelled points rest on the parameters of their own run, so only measured ones are
                       // gathered.
                       for (const nlohmann::json& row : result.at("points")) {
                         if (row.at("basis") == "measured") points.push_back(point_from(row));
                       }
                     } catch (const nlohmann::json::exception&) {
                       throw InputError("is not a result of study scaling");
                     }
                   });
  return points;
}

}  // namespace residua

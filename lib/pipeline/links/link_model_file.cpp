#include "pipeline/links/link_model_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "graph/name_table.hpp"
#include "io/output_file.hpp"

namespace residua {
namespace {

using Json = nlohmann::ordered_json;
using learning::ModelPart;
using learning::ModelParts;

constexpr const char* kFormat = "residua link model";
/// It rises whenever a feature's definition or a part's layout changes.
constexpr int kVersion = 1;
/// How far into a file one of its keys must come, in whatever order a tool has left them.
constexpr std::size_t kHeadBytes = 256;
constexpr const char* kForeign = "not a link model; give a file that links learn wrote with -o";

/// Words may hold any bytes, and JSON only UTF-8.
std::string escaped(const std::string& word) {
  std::string text;
  for (const char letter : word) {
    const auto byte = static_cast<unsigned char>(letter);
    text += byte >= 0x80 || letter == '%' ? fmt::format("%{:02X}", byte) : std::string(1, letter);
  }
  return text;
}

std::string unescaped(const std::string& text) {
  std::string word;
  for (std::size_t place = 0; place < text.size(); place += text[place] == '%' ? 3 : 1) {
    word += text[place] == '%'
                ? static_cast<char>(std::strtol(text.substr(place + 1, 2).c_str(), nullptr, 16))
                : text[place];
  }
  return word;
}

/// Of the content, so a copy with other line ends or indentation is as good.
std::string checksum_of(const ModelParts& parts) {
  std::uint64_t sum = 0;
  for (const auto& [name, part] : parts) {
    sum = hash_name(name, sum + part.words.size());
    for (const std::string& word : part.words) sum = hash_name(word, mix_bits(sum + word.size()));
    for (const double number : part.numbers) sum = hash_name(fmt::format("{:.16e}", number + 0.0), sum);
  }
  return fmt::format("{:016x}", sum);
}

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(fmt::format("cannot open: {}", std::strerror(errno)));
  std::string text(kHeadBytes, '\0');
  file.read(text.data(), kHeadBytes);
  text.resize(static_cast<std::size_t>(file.gcount()));
  const auto lacks = [&](const char* key) { return text.find(key) == std::string::npos; };
  if (lacks(kFormat) && lacks("\"checksum\"") && lacks("\"parts\"")) throw InputError(kForeign);
  return text.append(std::istreambuf_iterator<char>(file), {});
}

ModelParts parse_parts(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    if (json.value("format", "") != kFormat) throw InputError(kForeign);
    if (json.at("version").get<double>() != kVersion) {
      throw InputError(
          fmt::format("the model has version {:g}, and this residua reads version {}; learn it again, or use "
                      "the residua that wrote it",
                      json.at("version").get<double>(), kVersion));
    }
    ModelParts parts;
    for (const auto& item : json.at("parts").items()) {
      ModelPart& part = parts[item.key()];
      for (const Json& word : item.value().at("words"))
        part.words.push_back(unescaped(word.get<std::string>()));
      for (const Json& number : item.value().at("numbers")) part.numbers.push_back(number.get<double>());
    }
    if (json.at("checksum").get<std::string>() != checksum_of(parts))
      throw InputError(learning::kDamagedModel);
    return parts;
  } catch (const Json::exception&) {
    throw InputError(learning::kDamagedModel);
  }
}

}  // namespace

void save_link_model(const Communicator& comm, const learning::LinkModel& model, const std::string& path) {
  agree(comm, [&] {
    if (!comm.is_root()) return;
    const ModelParts parts = learning::parts_of(model);
    Json json = {{"format", kFormat}, {"version", kVersion}, {"checksum", checksum_of(parts)}};
    for (const auto& [name, part] : parts) {
      for (const double number : part.numbers) {
        if (!std::isfinite(number))
          throw std::runtime_error(path + ": not written, since the fit is not finite");
      }
      Json& words = json["parts"][name]["words"] = Json::array();
      for (const std::string& word : part.words) words.push_back(escaped(word));
      json["parts"][name]["numbers"] = part.numbers;
    }
    write_text_file(path, json.dump(1) + "\n");
  });
}

learning::LinkModel load_link_model(const Communicator& comm, const std::string& path) {
  try {
    std::string text = agree(comm, [&] { return comm.is_root() ? read_text(path) : ""; });
    comm.broadcast(text);
    return agree(comm, [&] { return learning::model_of(parse_parts(text)); });
  } catch (const SharedError& error) {
    throw SharedError(error.code(), fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace residua

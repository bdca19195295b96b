#include "nodes/methods.hpp"

#include <fmt/format.h>

#include <string_view>

#include "core/error.hpp"
#include "nodes/detectors/detectors.hpp"
#include "nodes/reproduce/reproduce.hpp"

namespace residua::nodes {
namespace {

template <class Function>
struct Method {
  std::string_view name;
  Function function;
};

constexpr Method<Reproducer> kReproducers[] = {
    {"none", nullptr},
    {"hide", hide},
    {"mask", mask},
};

constexpr Method<Detector> kDetectors[] = {
    {"default", nullptr}, {"ocsvm", one_class_svm}, {"meg", meg}, {"madan", madan}, {"paican", paican},
};

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  for (const auto& method : table) names.emplace_back(method.name);
  return names;
}

template <class Table>
auto find_in(const Table& table, std::string_view flag, const std::string& name) {
  for (const auto& method : table) {
    if (method.name == name) return method.function;
  }
  throw SharedError(ExitCode::bad_input, fmt::format("{} {}: there is no such method; choose from {}", flag,
                                                     name, fmt::join(names_in(table), ", ")));
}

}  // namespace

std::vector<std::string> reproducer_names() { return names_in(kReproducers); }
std::vector<std::string> detector_names() { return names_in(kDetectors); }

Reproducer find_reproducer(const std::string& name) { return find_in(kReproducers, "--reproduce", name); }
Detector find_detector(const std::string& name) { return find_in(kDetectors, "--detector", name); }

}  // namespace residua::nodes

#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "io/output_file.hpp"
#include "io/result_file.hpp"
#include "io/text/strings.hpp"
#include "report/html/layout.hpp"
#include "report/html/markup.hpp"
#include "report/page_parts.hpp"
#include "report/pages/pages.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostSubjectLetters = 100;
constexpr const char* kRemedy = "give an HDF5 or JSON file that a command such as detect wrote with -o";

Stored field_of(const Document& document, std::string_view key) {
  for (const auto& part : document.parts) {
    const auto* field = std::get_if<Document::Field>(&part);
    if (field != nullptr && field->key == key) return Stored(field->value);
  }
  return {};
}

/// The command, and its input without the folders.
std::string subject_of(Stored result) {
  std::string subject = result["run"]["command"].text();
  for (const Stored path : result["run"]["settings"]["graph"].items()) {
    const std::string name = std::filesystem::path(path.text()).filename().string();
    subject += " " + (name.empty() ? path.text() : name);
  }
  return shortened(subject, kMostSubjectLetters);
}

Article article_of(Stored result) {
  const std::string command = result["run"]["command"].text();
  Document document;
  if (command == "detect") add_detection(document, result);
  if (command == "eigs") add_eigenvalues(document, result);
  if (command == "study amortization") add_amortization(document, result);
  if (command == "study scaling") add_scaling(document, result);
  if (result["page"].exists()) {
    for (auto& part : unpack_page(result["page"]).parts) document.parts.push_back(std::move(part));
  } else if (command != "detect") {
    add_plain_result(document, result);
  }
  add_run(document, result);
  return {subject_of(result), abridged(document)};
}

Article overview_of(const std::vector<Article>& articles) {
  Document document;
  document.show(Headline{counted(static_cast<double>(articles.size()), "result"), "Each follows in full."});
  for (const Article& article : articles) {
    for (const auto& part : article.document.parts) {
      const auto* shown = std::get_if<Document::Shown>(&part);
      if (shown == nullptr || !std::holds_alternative<Chart>((*shown)->content)) continue;
      document.parts.push_back(part);
      break;
    }
  }
  return {"report", std::move(document)};
}

/// Collective. On rank 0 only.
Value read_result(const Communicator& comm, const std::string& path) {
  Value result;
  read_result_file(comm, path, kRemedy, [&](std::istream& json) {
    result = parse_json(json);
    if (!Stored(result)["run"]["command"].exists()) throw InputError("it holds no result");
  });
  return result;
}

}  // namespace

bool names_page(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  return extension == ".html" || extension == ".htm";
}

void check_page_path(const std::string& path) {
  std::error_code absent;
  if (names_page(path) || !std::filesystem::is_regular_file(path, absent)) return;
  std::string start(kDoctype.size(), ' ');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  if (file.gcount() > 0 && start != kDoctype)
    throw InputError(
        fmt::format("would replace {}, which is not a page; give a name that ends in .html", path));
}

Document for_result_file(Document document) {
  // The page of a detection comes from its sets alone.
  if (field_of(document, "run")["command"].text() != "detect")
    document.add("page", pack_page(abridged(document)), kInJson);
  for (auto& part : document.parts) {
    auto* field = std::get_if<Document::Field>(&part);
    if (field != nullptr && (field->formats & kInFile) != 0) field->formats |= kInJson;
  }
  return document;
}

std::string html_page(const std::vector<Value>& results) {
  std::vector<Article> articles;
  for (const Value& result : results) articles.push_back(article_of(Stored(result)));
  if (articles.size() > 1) articles.insert(articles.begin(), overview_of(articles));
  return lay_out_page(articles);
}

void write_page(const Communicator& comm, Document document, const std::string& path) {
  document = for_result_file(std::move(document));
  // The page has its share of any streamed rows by now.
  for (auto& part : document.parts) {
    if (auto* table = std::get_if<ResultTable>(&part)) table->stream.reset();
  }
  agree(comm, [&] {
    if (!comm.is_root()) return;
    std::stringstream json;
    write_json(document, json);
    write_text_file(path, html_page({parse_json(json)}));
  });
}

void write_page(const Communicator& comm, const std::vector<std::string>& result_paths,
                const std::string& path) {
  std::vector<Value> results;
  for (const std::string& each : result_paths) results.push_back(read_result(comm, each));
  agree(comm, [&] {
    if (comm.is_root()) write_text_file(path, html_page(results));
  });
}

}  // namespace residua

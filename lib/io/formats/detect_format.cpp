#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "io/formats/formats.hpp"
#include "io/text/sample.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// Formats that an edge list's rules would misread, by how a line near their top starts.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kUnreadFormats = {{
    {"*vertices ", "a Pajek file"},
    {"p edge ", "a DIMACS file"},
    {"p sp ", "a DIMACS file"},
    {"p col ", "a DIMACS file"},
    {"dl n=", "a UCINET file"},
    {"<gexf", "a GEXF file"},
    {"<!doctype html", "a web page"},
    {"<html", "a web page"},
    {"{\"", "JSON"},
    {"[{", "JSON"},
    {"[[", "JSON"},
    {"version https://git-lfs", "a Git LFS pointer, not the data"},
}};

/// The first lines that are not blank, trimmed and in lower case.
std::vector<std::string> top_lines(std::string_view head) {
  constexpr std::size_t kMostBytesCompared = 4096;
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < head.size() && lines.size() < kMostTitleLines;
       start = next_line_start(head, start)) {
    const std::string_view line = head.substr(start, kMostBytesCompared);
    lines.push_back(lower_case(trimmed(line.substr(0, line.find_first_of("\r\n")))));
    if (lines.back().empty() || lines.back()[0] == '#') lines.pop_back();
  }
  return lines;
}

bool opens_gml_graph(const std::vector<std::string>& lines, std::size_t index) {
  std::string_view rest = lines[index];
  if (!take_prefix(rest, "graph")) return false;
  return starts_with(rest.empty() && index + 1 < lines.size() ? lines[index + 1] : trimmed(rest), "[");
}

void refuse_unread_formats(const TextInput& input, const std::vector<std::string>& lines) {
  const auto refuse = [&](std::string_view format) {
    input.refuse(0, fmt::format("this is {}; give an edge list, Matrix Market, METIS, GraphML, GML or HDF5, "
                                "or --input-format edges if it is an edge list",
                                format));
  };
  for (const std::string& line : lines) {
    for (const auto& [start, format] : kUnreadFormats) {
      if (starts_with(line, start)) refuse(format);
    }
  }
  if (lines.empty()) return;
  const std::string& first = lines[0];
  if (first == "{" || first == "[") refuse("JSON");
  if (starts_with(first, "<?xml")) refuse("XML other than GraphML");
  const bool names_graph =
      starts_with(first, "graph ") || starts_with(first, "digraph") || starts_with(first, "strict ");
  if (names_graph && first.find('{') != std::string::npos) refuse("a DOT file");
}

}  // namespace

void require_text(const TextInput& input) {
  const std::string_view head = input.head();
  if (starts_with(head, "\xFF\xFE") || starts_with(head, "\xFE\xFF")) {
    input.refuse(0, "the text is UTF-16; give --encoding utf-16, or save it as UTF-8");
  }
  if (starts_with(head, "\x89HDF"))
    input.refuse(0, "HDF5 cannot be read compressed, cut short or from a pipe; give the whole file");
  if (const std::size_t nul = head.find('\0'); nul != std::string_view::npos) {
    input.refuse(
        count_line_ends(head.substr(0, nul)) + 1,
        "this is binary data, not text; export it as CSV, or give --encoding if it is text after all");
  }
}

InputFormat detect_format(const TextInput& input, InputFormat given) {
  require_text(input);
  if (given != InputFormat::detect) return given;
  const std::vector<std::string> lines = top_lines(input.head());
  const std::string& name = input.content_name();
  const bool is_markup = !lines.empty() && starts_with(lines[0], "<");
  if (is_markup && input.head().find("<graphml") != std::string_view::npos) return InputFormat::graphml;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (opens_gml_graph(lines, index)) return InputFormat::gml;
  }
  refuse_unread_formats(input, lines);
  if (ends_with(name, ".graphml")) return InputFormat::graphml;
  if (ends_with(name, ".gml")) return InputFormat::gml;
  if (ends_with(name, ".graph") || ends_with(name, ".metis")) return InputFormat::metis;
  if (ends_with(name, ".h5") || ends_with(name, ".hdf5"))
    input.refuse(0, "this is not an HDF5 file, despite its name; write or copy it again");
  return is_matrix_market(input) ? InputFormat::matrix_market : InputFormat::edges;
}

}  // namespace residua

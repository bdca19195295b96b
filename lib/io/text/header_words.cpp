#include "io/text/header_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "io/text/strings.hpp"

namespace residua {
namespace {

// Lists of words, each with a space on both sides.
constexpr std::string_view kSources =
    " source src from sender origin citing follower caller payer parent startnode startid outv ";
constexpr std::string_view kTargets =
    " target tgt trg dst dest destination to receiver receivers recipient recipients cited followee followed "
    "callee payee child endnode endid inv sink ";
constexpr std::string_view kVertices =
    " id node vertex name user account address addr ip email label person author character actor gene "
    "protein "
    "member player employee customer airport station city country page paper entity word host ";
constexpr std::string_view kOthers =
    " item product movie friend neighbor neighbour manager buyer seller merchant head tail start end ego "
    "alter "
    "subject object weight value count amount rating score time timestamp date year type category class "
    "group "
    "department dept community cluster gender age title tag hashtag ";

bool is_in(std::string_view list, std::string_view word) {
  return !word.empty() && list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

/// The letters and digits, in lower case.
std::string squeezed(std::string_view cell) {
  std::string letters = lower_case(cell);
  const auto is_punctuation = [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_punctuation), letters.end());
  return letters;
}

/// Whether a word is in the list once words for a vertex are taken off its ends, as in "fromnodeid".
bool has_core_in(std::string_view list, std::string_view word, int removals = 2) {
  constexpr std::size_t kLongestWord = 32;
  if (is_in(list, word)) return true;
  for (std::size_t cut = 1; removals > 0 && cut < word.size() && word.size() <= kLongestWord; ++cut) {
    const std::string_view front = word.substr(0, cut);
    const std::string_view back = word.substr(cut);
    if (is_in(kVertices, back) && has_core_in(list, front, removals - 1)) return true;
    if (is_in(kVertices, front) && has_core_in(list, back, removals - 1)) return true;
  }
  return false;
}

/// The columns that name a role. The list's first word, if a column has it alone, outranks the others.
std::vector<std::size_t> columns_in_role(const Cells& header, std::string_view list) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::string word = squeezed(header[column]);
    if (starts_with(list, " " + word + " ")) return {column};
    if (has_core_in(list, word)) columns.push_back(column);
  }
  return columns;
}

/// Words that belong together outrank a lone one: beside "from" and "to", "source" means something else.
std::optional<ColumnPair> usual_pair(const Cells& header) {
  constexpr std::array<std::array<std::string_view, 2>, 6> kPairs = {{{"source", "target"},
                                                                      {"source", "destination"},
                                                                      {"src", "dst"},
                                                                      {"sender", "recipient"},
                                                                      {"sender", "receiver"},
                                                                      {"from", "to"}}};
  const auto column_of = [&](std::string_view word) {
    const auto found = std::find_if(header.begin(), header.end(),
                                    [&](const std::string& cell) { return squeezed(cell) == word; });
    return static_cast<std::size_t>(found - header.begin());
  };
  for (const auto& [source, target] : kPairs) {
    const ColumnPair pair{column_of(source), column_of(target)};
    if (pair.source < header.size() && pair.target < header.size()) return pair;
  }
  return std::nullopt;
}

/// Whether two headers are a vertex's word with 1 and 2, or a and b, or are a pair such as u and v.
bool are_twins(const std::string& first, const std::string& second) {
  if (first.empty() || first.size() != second.size()) return false;
  const auto [in_first, in_second] = std::mismatch(first.begin(), first.end(), second.begin());
  if (in_first == first.end() || !std::equal(in_first + 1, first.end(), in_second + 1)) return false;
  const std::string stem = std::string(first.begin(), in_first).append(in_first + 1, first.end());
  const std::string marks = {*in_first, *in_second};
  if (stem.empty()) return is_in(" uv ij ab ", marks);
  return is_in(" 01 12 ab uv ij ", marks) && (stem == "v" || has_core_in(kVertices, stem));
}

}  // namespace

bool names_directions(const Cells& row) {
  return !columns_in_role(row, kSources).empty() && !columns_in_role(row, kTargets).empty();
}

std::optional<ColumnPair> named_endpoints(const Cells& header) {
  if (const std::optional<ColumnPair> pair = usual_pair(header)) return pair;
  const std::vector<std::size_t> sources = columns_in_role(header, kSources);
  const std::vector<std::size_t> targets = columns_in_role(header, kTargets);
  if (sources.size() == 1 && targets.size() == 1) return ColumnPair{sources[0], targets[0]};
  constexpr std::size_t kMostColumnsPaired = 256;
  if ((!sources.empty() && !targets.empty()) || header.size() > kMostColumnsPaired) return std::nullopt;
  Cells words;
  for (const std::string& cell : header) words.push_back(squeezed(cell));
  std::vector<ColumnPair> twins;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t second = 0; second < words.size(); ++second) {
      if (are_twins(words[first], words[second])) twins.push_back({first, second});
    }
  }
  return twins.size() == 1 ? std::optional(twins[0]) : std::nullopt;
}

std::optional<std::size_t> named_id_column(const Cells& header) {
  for (const std::string_view list : {" id ", " vertex node vertexid nodeid "}) {
    const auto found = std::find_if(header.begin(), header.end(),
                                    [&](const std::string& cell) { return is_in(list, squeezed(cell)); });
    if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  }
  return std::nullopt;
}

bool names_vertices(std::string_view cell) { return has_core_in(kVertices, squeezed(cell)); }

std::string header_word(std::string_view cell) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  for (std::size_t first = 0, last = 0; first < cell.size(); first = std::max(last, first + 1)) {
    last = first;
    while (last < cell.size() && is_upper(cell[last])) ++last;
    while (last < cell.size() && is_lower(cell[last])) ++last;
    std::string word = lower_case(cell.substr(first, last - first));
    if (is_in(kSources, word) || is_in(kTargets, word) || is_in(kOthers, word) ||
        has_core_in(kVertices, word, 1)) {
      return word;
    }
  }
  return {};
}

}  // namespace residua

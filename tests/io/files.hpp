#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/read_graph.hpp"
#include "support/world.hpp"

namespace residua::test {

using Strings = std::vector<std::string>;

/// A folder that all ranks share while it lives. Making it, writing to it and dropping it are collective.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Hidden files too, ascending.
  [[nodiscard]] Strings list() const;

 private:
  std::string root_;
};

/// Collective. All ranks' rows, ascending, as "source>target", then ":weight" and "@time" where there are
/// any.
Strings rows_of(const GraphData& graph, const Communicator& comm = world());

/// Collective. The distinct declared vertices, ascending.
Strings declared_of(const GraphData& graph);

/// Collective. The attributes that are not missing, ascending, as "vertex.column=value" with text in quotes.
Strings attributes_of(const VertexAttributes& attributes, const VertexNames& names);

/// The message of the bad input that `work` reports, without the folder's path; empty if it reports none.
std::string refusal(const std::function<void()>& work);

/// Collective. The rows of a file with this text, or else its refusal as the one element. It is read by byte
/// range and as a stream, in large rounds and in small ones, and the test fails if the results differ.
Strings read_all_ways(const std::string& text, const ReadOptions& options = {},
                      const std::string& name = "g.txt");

/// Options from words such as "weight=3 header=no".
ReadOptions flags(const std::string& words);

/// A small file, and what reading it must give.
struct Case {
  const char* about;
  const char* text;
  const char* flags;
  /// The rows as `rows_of` gives them, joined by " | ". After a "!", the pieces of a refusal, joined by
  /// "...".
  const char* expected;
};

/// Collective.
void expect_cases(const std::vector<Case>& cases, const char* file_name = "g.txt");

}  // namespace residua::test

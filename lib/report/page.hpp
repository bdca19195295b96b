#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "report/document.hpp"

namespace residua {

// A page is always made from the JSON of a result file, so it is the same whether it is written with the
// result or from it later.

/// Whether the name ends in .html or .htm.
bool names_page(const std::string& path);

/// Throws an InputError if a page would replace a file of another kind, as when its own name was left out
/// before a list of inputs. Not collective.
void check_page_path(const std::string& path);

/// A command's document, the record of the run included, as its result file holds it: JSON also has the
/// `kInFile` fields, and under `page` what the page shows. Collective if a table for the page streams.
Document for_result_file(Document document);

/// The page for these results, in their order. Several are introduced by the first chart of each.
std::string html_page(const std::vector<Value>& results);

/// Collective. Rank 0 writes the page for a document as `for_result_file` takes it.
void write_page(const Communicator& comm, Document document, const std::string& path);

/// Collective. Rank 0 writes one page for result files in HDF5 or JSON. Only their summaries are read.
void write_page(const Communicator& comm, const std::vector<std::string>& result_paths,
                const std::string& path);

}  // namespace residua

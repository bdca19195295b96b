#pragma once

#include "report/exhibits.hpp"
#include "report/stored.hpp"

namespace residua {

// These add to a page from the JSON of a result. These four commands get their charts here, so that saved
// standard output and results of version 0.1.0 have them too. Any other describes its own, in its Document.

/// All that the page says of a detection, in one graph or in time.
void add_detection(Document& page, Stored result);

// A headline and charts, to go before the command's own tables.
void add_eigenvalues(Document& page, Stored result);
void add_amortization(Document& page, Stored result);
void add_scaling(Document& page, Stored result);

/// The fields and tables of a result that does not describe its page.
void add_plain_result(Document& page, Stored result);

/// Where the time went, and how to repeat the run.
void add_run(Document& page, Stored result);

}  // namespace residua

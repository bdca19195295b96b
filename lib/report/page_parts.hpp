#pragma once

#include <cstddef>

#include "report/document.hpp"
#include "report/stored.hpp"

namespace residua {

inline constexpr std::size_t kRowsOnPage = 100;

/// What a page shows of a document: the parts and columns for text or the page, and the first `kRowsOnPage`
/// rows of each table. Collective if such a table streams.
Document abridged(const Document& document);

/// An abridged document as data for a result file, from which `unpack_page` makes it again.
Value pack_page(const Document& page);

/// Parts of a kind that this version does not know are left out.
Document unpack_page(Stored packed);

}  // namespace residua

#pragma once

#include "pipeline/links/link_relations.hpp"
#include "report/document.hpp"

namespace residua {

/// What the relational stages of `links learn` found, if it had any.
void add_relations(Document& document, const RelationalResult& result);

}  // namespace residua

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/document.hpp"

namespace residua {

/// What every page starts with.
inline constexpr std::string_view kDoctype = "<!DOCTYPE html>";

/// The text of page.css, which the build puts in the program.
std::string_view page_style();

/// One result on a page.
struct Article {
  std::string subject;  ///< What was run on what, shown above the headline.
  Document document;    ///< As `abridged` leaves one.
};

/// A whole page, which has no scripts and refers to nothing outside itself. The first article names it.
std::string lay_out_page(const std::vector<Article>& articles);

}  // namespace residua

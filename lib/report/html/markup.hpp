#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace residua {

/// Any bytes as the text of an element or a quoted attribute. All that a page says passes through here.
std::string html_text(std::string_view text);

/// `<tag class="style">inner</tag>`, or nothing if `inner`, which is markup, is empty.
std::string html_element(std::string_view tag, std::string_view style, std::string_view inner);

/// About how many Latin letters wide the text is shown.
std::size_t letters_in(std::string_view text);

/// Printable text, with an ellipsis in its middle if it is wider than so many letters.
std::string shortened(std::string_view text, std::size_t letters);

/// The class that gives an element one of the page's colours.
std::string colour_class(std::size_t colour);

/// For readers: whole numbers with their thousands grouped, and others to `digits` significant ones.
std::string readable(double number, int digits = 3);

/// Such as "1 set" or "1,200 sets".
std::string counted(double count, std::string_view noun);

}  // namespace residua

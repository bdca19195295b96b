#pragma once

#include <string>
#include <vector>

namespace residua {

/// What saved work depends on besides its input, each item as it would be typed.
using Recipe = std::vector<std::string>;

/// Refuses to go on from work that was made otherwise, and names the first difference. `saved_work` starts
/// the message, as in "FOLDER: the checkpoint", and `way_out` ends it.
void require_same_recipe(const Recipe& saved, const Recipe& given, const std::string& saved_work,
                         const std::string& way_out);

}  // namespace residua

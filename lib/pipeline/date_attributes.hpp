#pragma once

#include <string>
#include <vector>

#include "pipeline/input.hpp"

namespace residua {

/// Collective. Turns the attributes that hold only dates into seconds since 1970, and returns their names.
/// One with a date that cannot be read for certain stays text, and gets a remark.
std::vector<std::string> read_date_attributes(const Communicator& comm, InputRows& rows);

}  // namespace residua

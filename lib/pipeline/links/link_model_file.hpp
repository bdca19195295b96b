#pragma once

#include <string>

#include "learning/model.hpp"

namespace residua {

// A model's file is JSON: a format name, a version, a checksum and the model's parts.

/// Collective. Rank 0 writes it under a temporary name, and renames it.
void save_link_model(const Communicator& comm, const learning::LinkModel& model, const std::string& path);

/// Collective. Rank 0 reads it. Refuses a file that is foreign, damaged or of a later version.
learning::LinkModel load_link_model(const Communicator& comm, const std::string& path);

}  // namespace residua

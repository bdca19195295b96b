#pragma once

#include "report/document.hpp"
#include "study/node_study.hpp"

namespace residua {

Document describe_node_study(const NodeStudy& study);

}  // namespace residua

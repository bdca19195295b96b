#pragma once

#include "report/document.hpp"
#include "study/link_study.hpp"

namespace residua {

/// The protocol's counts, the predictors' figures, their overlap and the class skew. CSV has the predictors.
Document describe_link_study(const LinkStudy& study);

}  // namespace residua

#pragma once

#include "engine/polyhedral/model/detection.h"
#include "engine/polyhedral/model/scop_view.h"

namespace passwalk::polyhedral {

Assumptions findAssumptions(ScopView& view, const DetectedRegion& detected);

} // namespace passwalk::polyhedral

#pragma once

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

/// The vector path down the left, the scalar path on the right, and bypasses running across.
/// With an execution, only the path taken is coloured, and it carries the real values.
Graph skeletonPicture(const Story& story, const Execution* execution = nullptr);

} // namespace passwalk::vectorize

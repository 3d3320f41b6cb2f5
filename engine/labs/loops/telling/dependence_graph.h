#pragma once

#include "engine/labs/loops/telling/story.h"

namespace passwalk::loops {

/// A box for each statement, and arrows for the `chosen` among the region's dependences.
Graph dependenceGraph(const Story& story, const std::vector<int>& chosen);

} // namespace passwalk::loops

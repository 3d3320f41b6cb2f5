#pragma once

#include "engine/labs/loops/playground/telling/playground.h"

namespace passwalk::loops {

/// The loops of the user's order, beside the plot. Where they would not fit in `mostLines`, long
/// bounds are left out, and show on hover.
Scene newLoops(const Playground& playground, std::size_t mostLines);

} // namespace passwalk::loops

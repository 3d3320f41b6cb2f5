#pragma once

#include "engine/frontend/program.h"

namespace passwalk::polyhedral {

/// Compiles for Polly, and settles a `param.NAME` option for each size that the file #defines.
/// Sizes that bound loops and exceed `shownSize` shrink to it, unless the request sets them.
std::optional<Program> loadAtSmallSizes(Job& job, int shownSize = 8);

/// The largest value that the request gives a `param.*` option.
int largestRequestedSize(const Request& request);

} // namespace passwalk::polyhedral

#pragma once

#include "engine/frontend/program.h"

namespace passwalk::polyhedral {

inline constexpr int usualShownSize = 8;

/// Compiles for Polly, at the sizes that `settleSizeMacros` gives.
std::optional<Program> loadAtSmallSizes(Job& job, int shownSize = usualShownSize);

/// Settles a `param.NAME` option for each macro, and returns the values that differ from the
/// file's. Sizes that bound loops and exceed `shownSize` shrink to it, unless the request sets
/// them.
std::map<std::string, int> settleSizeMacros(Settings& settings,
                                            const std::vector<SizeMacro>& macros, int shownSize);

/// The largest value that the request gives a `param.*` option.
int largestRequestedSize(const Request& request);

} // namespace passwalk::polyhedral

#pragma once

#include <cstddef>

namespace passwalk {

inline constexpr std::size_t largestSourceBytes = 4 << 20;
inline constexpr int defaultDeadlineSeconds = 20;
inline constexpr int defaultMemoryMegabytes = 4096;
/// Graphviz takes tens of milliseconds at this size, and a minute at five times as much.
inline constexpr std::size_t mostGraphNodes = 200;

/// How `passwalk-engine` says that it reached the memory cap, since it cannot allocate a message.
inline constexpr int outOfMemoryExitCode = 12;

} // namespace passwalk

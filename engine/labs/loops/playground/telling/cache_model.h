#pragma once

// A model, not a machine: one fully associative cache that evicts the line used longest ago.
// Each row of an array starts a new line.

#include "engine/polyhedral/facts.h"

namespace passwalk::loops {

inline constexpr int mostCacheLines = 64;

/// An access's reuse distance is the number of other lines touched since its own line was last.
struct Reuse {
  int firstTouches = 0;
  /// Accesses by distance. The last entry counts all that are further still.
  std::vector<int> byDistance = std::vector<int>(mostCacheLines + 1);

  /// Accesses with a distance from `least` up to, but without, `end`.
  int between(int least, int end = mostCacheLines + 1) const;
  int misses(int cacheLines) const { return firstTouches + between(cacheLines); }
};

/// `ranks` says for each statement when each of its points runs. Scalars are left out.
Reuse measureReuse(const polyhedral::Region& region, const std::vector<std::vector<int>>& ranks,
                   int lineCells);

} // namespace passwalk::loops

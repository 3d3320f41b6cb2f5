#pragma once

#include "engine/trace/scenes/listing.h"

namespace passwalk {

/// Lines of code that slide into one. Each line's note stands under its text.
struct Fusion {
  std::vector<ListingLine> before;
  /// The last is the fused line; any others were added with it.
  std::vector<ListingLine> after;
};

} // namespace passwalk

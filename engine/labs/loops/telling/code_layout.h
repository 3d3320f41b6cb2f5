#pragma once

#include "engine/labs/loops/facts/facts.h"
#include "engine/trace/scenes/listing.h"

namespace passwalk::loops {

/// Breaks a line of C as far outside its brackets as it can.
std::vector<std::string> wrappedCode(std::string text, std::size_t width);

/// With parallel loops marked, and each call tied to its statement.
Listing listingOf(const polyhedral::Region& region, const std::vector<GeneratedLine>& lines,
                  std::size_t width);

} // namespace passwalk::loops

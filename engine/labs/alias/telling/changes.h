#pragma once

#include "engine/labs/alias/model/experiments.h"
#include "engine/trace/scenes/listing.h"

namespace passwalk::alias {

/// Two versions of a function, each with the lines that the other lacks tinted. They are outlines
/// of the memory operations.
struct Comparison {
  Listing left;
  Listing right;
};
Comparison compare(const Snapshot& left, const Snapshot& right, Tone leftTone, Tone rightTone);

/// Phrases for what happened between the two: "moves `load *k` out of the loop".
std::vector<std::string> changesBetween(const Snapshot& before, const Snapshot& after);

} // namespace passwalk::alias

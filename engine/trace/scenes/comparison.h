#pragma once

#include "engine/trace/scenes/listing.h"

namespace passwalk {

struct ComparedLine {
  /// Without text, a gap across from a line of the other side. The note is set small, at the right.
  ListingLine line;
  /// Unfolds below the line while it is selected. In caption markup.
  std::vector<std::string> details;
};

struct ComparedSide {
  std::string title;
  std::string summary;
  std::vector<ComparedLine> lines;
};

/// Two listings side by side, which scroll as one. Both have the same number of lines.
struct Comparison {
  Syntax syntax = Syntax::Plain;
  ComparedSide left;
  ComparedSide right;
};

} // namespace passwalk

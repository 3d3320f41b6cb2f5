#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct ListingLine {
  std::string text;
  /// In the margin: a line number, or a diff's + and −.
  std::string margin;
  /// Set to the right of the text.
  std::string note;
  /// Shown on hover.
  std::string help;
  std::string entity;
  /// Any tone but Plain tints the line; Quiet fades it.
  Tone tone = Tone::Plain;
  Action action;
};

/// Source, IR or assembly. A long listing scrolls to its first highlighted or tinted line.
struct Listing {
  Syntax syntax = Syntax::Plain;
  std::vector<ListingLine> lines;
};

} // namespace passwalk

#pragma once

#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

/// Where one source leads.
struct FanWire {
  std::string label;
  /// The targets that it reaches; none when that is unknown.
  std::vector<int> targets;
};

struct FanSide {
  std::string title;
  Tone tone = Tone::Blue;
  /// One for each source.
  std::vector<FanWire> wires;
};

struct FanSource {
  std::string label;
  std::string entity;
  /// In caption markup. Shown below the picture while the source is lit.
  std::string detail;
};

/// A row of sources, wired to a row of numbered targets above it and perhaps another below.
struct Fan {
  /// What to call each row: "lane", "address", "bank".
  std::string sourceName;
  std::string wireName;
  std::string targetName;
  int targetCount = 0;
  std::vector<FanSource> sources;
  std::vector<FanSide> sides;
};

} // namespace passwalk

#pragma once

#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct LaneCell {
  std::string text;
  /// From 0. A fraction puts the cell between two columns.
  double column = 0;
  /// Quiet draws an empty outline, for a lane that is idle.
  Tone tone = Tone::Sky;
  /// The cells of the row above from which arrows lead here, by index.
  std::vector<int> sources;
  /// Stands above the cell, beside its arrows: what was done on the way.
  std::string note;
  std::string entity;
};

struct LaneRow {
  /// In the code font, at the far left.
  std::string label;
  /// In caption markup, between the label and the cells.
  std::string text;
  std::vector<LaneCell> cells;
  std::string entity;
  /// A verdict to the right of the last cell.
  std::string badge;
  Tone badgeTone = Tone::Green;
};

/// Values side by side in columns, flowing down from row to row.
struct Lanes {
  /// One a column; they may be empty.
  std::vector<std::string> headings;
  /// A gap follows each run of this many columns. 0 for no gaps.
  int groupSize = 0;
  std::vector<LaneRow> rows;
};

} // namespace passwalk

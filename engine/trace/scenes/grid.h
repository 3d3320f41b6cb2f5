#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct GridHeading {
  /// Program text.
  std::string label;
  /// Smaller and quieter, beside or below the label.
  std::string note;
  /// Stands for this row or column in the grid's action.
  std::string key;
  std::string entity;
};

/// One of the values that cells take.
struct GridValue {
  /// In the legend, and in cells that have the room.
  std::string name;
  /// In small cells.
  std::string letter;
  /// Follows the name in the legend.
  std::string meaning;
  Tone tone = Tone::Quiet;
};

/// A matrix of a few distinct values. A large one is drawn as a map of colours, to zoom into.
struct Grid {
  std::vector<GridHeading> rows;
  std::vector<GridHeading> columns;
  std::vector<GridValue> values;
  /// Row by row, an index into `values`, or -1 for no cell.
  std::vector<int> cells;
  /// Indices into `cells`: those with a flag in their corner, and the one that is outlined.
  std::vector<int> flagged;
  int current = -1;
  /// What a flag means, for the legend.
  std::string flagMeaning;
  /// A click on a cell fills the value's two `{}` with the keys of its row and its column.
  Action action;
};

inline std::string cellEntity(const std::string& rowKey, const std::string& columnKey) {
  return "cell:" + rowKey + "," + columnKey;
}

} // namespace passwalk

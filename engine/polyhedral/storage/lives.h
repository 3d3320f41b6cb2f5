#pragma once

// Memory over time: who writes a cell, who reads that value, and how long it must live.

#include "engine/polyhedral/facts.h"

namespace passwalk::storage {

/// One run of one statement.
struct Instance {
  /// Its place among all the runs that are shown.
  int time = 0;
  int statement = 0;
  int point = 0;
};

/// One value in one cell.
struct Life {
  int cell = 0;
  /// Nothing for the value that was there before the region.
  std::optional<Instance> write;
  std::vector<Instance> reads;
  /// Nothing for the value that is still there after the region.
  std::optional<Instance> overwrite;
};

/// Every value that an array holds at the sizes shown, in the order of first access.
std::vector<Life> livesOf(const polyhedral::Region& region, int array);

/// The first `most` cells that are written.
std::vector<int> firstWrittenCells(const std::vector<Life>& lives, std::size_t most);

/// "S[2,0]"
std::string labelOf(const polyhedral::Region& region, const Instance& instance);
/// "`S[2,0]` (i = 2, j = 0)", for where a caption first uses such a label.
std::string introduce(const polyhedral::Region& region, const Instance& instance);
std::string entityOf(const polyhedral::Region& region, const Instance& instance);

} // namespace passwalk::storage

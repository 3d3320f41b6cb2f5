#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

GridHeading accessHeading(const Story& story, int access, int key);
GridHeading operationHeading(const Story& story, int operation, int key);

/// Fills in the cells, and flags those in which `usual` differs. Both map a row and a column to
/// an index into the grid's values.
void fillCells(Grid& grid, const std::function<int(int, int)>& value,
               const std::function<int(int, int)>& usual);

/// A small grid as it is. A large one as a map, beside the part around its current cell.
std::vector<Column> presentGrid(const Story& story, const std::string& title, Grid grid);

/// A sentence on how many cells the switches have changed, or nothing.
std::string changedCells(std::size_t count);

} // namespace passwalk::alias

#pragma once

// Where the parts of a grid go.

#include "engine/trace/scenes/grid.h"

#include <QRectF>
#include <QString>

namespace passwalk {

inline constexpr double gridLineHeight = 20;

struct GridLegendEntry {
  /// Null for the flag.
  const GridValue* value = nullptr;
  QString text;
  QPointF place;
};

/// The values that occur, in lines of at most `width`.
std::vector<GridLegendEntry> legendOf(const Grid& grid, double width);

/// The room around the cells. Column labels slant when they are wider than their columns.
struct GridMargins {
  GridMargins(const Grid& grid, double width);

  double notes;
  double left;
  double top = 0;
  double right = 0;
  double widestCell = 0;
  /// The least width at which the labels do not slant.
  double uprightWidth = 0;
  bool slanted = false;
};

struct GridGeometry {
  GridGeometry(const Grid& grid, const QRectF& area);

  QRectF at(int row, int column) const {
    return {origin + QPointF(column * cell.width(), row * cell.height()), cell};
  }
  QRectF at(int index) const { return at(index / columns, index % columns); }

  GridMargins margins;
  int columns;
  int rows;
  /// Otherwise a cell is only a colour, and the grid has no headings.
  bool lettered = false;
  QPointF origin;
  QSizeF cell;
};

} // namespace passwalk

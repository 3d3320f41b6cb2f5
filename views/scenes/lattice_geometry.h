#pragma once

// Where a lattice's panels and marks go. Plain arithmetic, apart from measuring labels.

#include "views/canvas.h"

namespace passwalk {

struct PanelGeometry {
  /// The panel with its title and labels, and the part that holds the grid.
  QRectF frame;
  QRectF grid;
  /// The panel to its left has the same rows, and labels them for both.
  bool sharesRows = false;
};

struct LatticeGeometry {
  /// The distance between neighbouring ticks.
  double unit = 0;
  QSizeF size;
  std::vector<PanelGeometry> panels;
};

inline constexpr double latticeTitleHeight = 21;
inline constexpr double latticeLabelHeight = 19;

/// Flows the panels into rows no wider than `width`. `titles` has one title a panel.
LatticeGeometry flowPanels(const Lattice& lattice, const std::vector<QString>& titles, double unit,
                           double width);
/// The largest unit up to `largestUnit` that fits, centred in `area`.
LatticeGeometry fitPanels(const Lattice& lattice, const std::vector<QString>& titles,
                          double largestUnit, const QRectF& area);

/// How many ticks along the axis `value` lies; fractional between ticks.
double tickPosition(const LatticeAxis& axis, double value);
QString tickLabel(const LatticeAxis& axis, std::size_t tick);
QPointF placeInPanel(const LatticePanel& panel, const PanelGeometry& geometry, double unit,
                     Point values);

} // namespace passwalk

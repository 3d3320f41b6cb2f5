#pragma once

// What lies behind a panel's marks: the empty grid, hulls and bounds, title and axes.

#include "views/scenes/lattice_geometry.h"

namespace passwalk {

struct PanelView {
  const LatticePanel& panel;
  const PanelGeometry& geometry;
  double unit;

  QPointF place(Point values) const { return placeInPanel(panel, geometry, unit, values); }
};

bool holdsCells(const LatticePanel& panel, const Trace& trace);
void paintBackdrop(Canvas& canvas, const PanelView& view);
/// Painted over the arrows, so that none strikes a name or a number through.
void paintAxes(Canvas& canvas, const PanelView& view, const QString& title);
/// Painted last, over the marks.
void paintShapeLabels(Canvas& canvas, const PanelView& view, const QRectF& area);

} // namespace passwalk

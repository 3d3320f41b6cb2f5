#pragma once

// Skewing, shifting and transposing a lattice with the mouse.

#include "views/scenes/lattice_placement.h"

namespace passwalk {

/// What letting go would do, shown beside the pointer.
struct DragNote {
  QString text;
  QPointF place;

  void paint(Canvas& canvas) const;
};

/// Makes marks and axes draggable where their layers say so, and moves the marks that are held.
DragNote followDrags(Canvas& canvas, const Lattice& lattice, const LatticeGeometry& geometry,
                     PlacedLayers& layers);

} // namespace passwalk

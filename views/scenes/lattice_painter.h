#pragma once

#include "views/scenes/lattice_arrows.h"

namespace passwalk {

/// As `paint` in painters.h, which keeps to the default limits.
void paintLattice(const Lattice& lattice, Canvas& canvas, const QRectF& area,
                  const ArrowLimits& limits);

} // namespace passwalk

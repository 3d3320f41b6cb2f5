#pragma once

#include "views/scenes/lattice_placement.h"

namespace passwalk {

/// Past either of these, arrows are mere texture.
struct ArrowLimits {
  std::size_t most = 2500;
  /// The distance between neighbouring marks.
  double smallestUnit = 15;
};

/// Draws the step's arrows between placed marks. Past the limits, it draws
/// only those of the selection. Returns a note on what it left out, if anything.
QString paintArrows(Canvas& canvas, const PlacedLayers& layers, double unit,
                    const ArrowLimits& limits);

/// Shows the strong arrows' ends that lie in other slices, and names the ends of a lone arrow.
void paintArrowLabels(Canvas& canvas, const PlacedLayers& layers, const QRectF& area);

} // namespace passwalk

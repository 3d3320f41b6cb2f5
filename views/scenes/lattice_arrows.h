#pragma once

#include "views/scenes/lattice_placement.h"

namespace passwalk {

/// Draws the step's arrows between placed marks. Where all of them would be mere texture, it draws
/// only those of the selection. Returns a note on what it left out, if anything.
QString paintArrows(Canvas& canvas, const PlacedLayers& layers, double unit);

/// Shows the strong arrows' ends that lie in other slices, and names the ends of a lone arrow.
void paintArrowLabels(Canvas& canvas, const PlacedLayers& layers, const QRectF& area);

} // namespace passwalk

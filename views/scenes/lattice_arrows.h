#pragma once

#include "views/scenes/lattice_placement.h"

namespace passwalk {

/// Draws the step's arrows between placed marks. Where all of them would be mere texture, it draws
/// only those of the selection. Returns a note on what it left out, if anything.
QString paintArrows(Canvas& canvas, const PlacedLayers& layers, double unit);

/// Marks that an arrow leads to are labelled if they lie in another slice, or if it is the only
/// one.
void paintArrowLabels(Canvas& canvas, const PlacedLayers& layers, const QRectF& area);

} // namespace passwalk

#pragma once

// The ways to add to the script: buttons, and drags in the plot.

#include "engine/labs/loops/playground/telling/playground.h"

namespace passwalk::loops {

/// Settles `loop`, and gives the transformations that fit it.
std::vector<Offer> moveOffers(const Playground& playground, const Applicable& isApplicable);
/// Undo and redo, where there is something to undo or redo.
std::vector<Offer> historyOffers(const Script& script);
void addDrags(const Playground& playground, const Applicable& isApplicable, Lattice& lattice);

} // namespace passwalk::loops

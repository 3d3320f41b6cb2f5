#pragma once

#include "engine/labs/loops/playground/telling/playground.h"

namespace passwalk::loops {

/// "`S[1,3]` would read `A[4]` before `S[0,4]` writes it"
std::string describe(const polyhedral::Region& region, const Counterexample& example);

/// The same verdict, with a counterexample from the slice on show if that has one.
Legality seenIn(const Drawing& drawing, Legality legality);

/// Buttons that bring the counterexample into the picture, if it is at other sizes or slices.
std::vector<Offer> offersToShow(const Drawing& drawing, const Counterexample& example);

} // namespace passwalk::loops

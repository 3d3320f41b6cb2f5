#pragma once

// Changes that would make a vectorized loop better. Each is offered only once it has worked.

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

/// Tries `restrict` against the memory check, and tells that check's step again if it goes.
void offerRestrict(const Story& story, Step memoryStep);

/// Tries a vector maths library, and a newer processor. Whether it added to the step.
bool offerAgainstLaneCalls(const Story& story, Step& verdictStep);
/// The same for a store in every iteration, where a guarded one takes a branch in each lane.
bool offerAgainstGuardedStore(const Story& story, Step& verdictStep);
/// For a check within one array that fails on every sample.
bool offerAgainstOwnOverlap(const Story& story, Step& verdictStep);

} // namespace passwalk::vectorize

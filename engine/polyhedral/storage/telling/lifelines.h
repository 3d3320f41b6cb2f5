#pragma once

// Lives as the tracks of a timeline.

#include "engine/polyhedral/storage/lives.h"
#include "engine/trace/scenes/timeline.h"

namespace passwalk::storage {

/// A run fills one unit of time. It reads just before its middle, and writes just after.
double readTime(int time);
double writeTime(int time);

/// From run `first` to run `last`, with a tick at each of `marked`.
TimelineAxis timeAxis(const polyhedral::Region& region, int first, int last,
                      std::vector<Instance> marked);

/// From the write to the last read.
TimelineSpan liveSpan(const polyhedral::Region& region, const Life& life, Tone tone);

/// Leaves out what is off the axis.
void addSpan(TimelineTrack& track, TimelineSpan span, const TimelineAxis& axis);

} // namespace passwalk::storage

#pragma once

// The offset explorer: two offsets to drag, compiled by the real back end.

#include "engine/labs/lds/telling/story.h"

namespace passwalk::lds {

/// Two accesses from one base, at offsets `a` and `b` in elements.
struct Experiment {
  bool writes = false;
  int width = 4;
  int a = 0;
  int b = 0;
};

/// The explorer starts on two of the kernel's own offsets, if any are too far apart.
Experiment settleExperiment(const Story& story);
void tellExplorer(const Story& story, const Experiment& experiment, const Kernel& compiled);

} // namespace passwalk::lds

#pragma once

// What a loop is run on: sizes that show it well, unless the user has chosen others.

#include "engine/labs/vectorize/facts/attempt.h"
#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

struct SampleChoice {
  evaluate::Inputs inputs;
  /// A short run at the default sizes, which reaches the vector loop if any that were tried does.
  Execution typical;
  /// Where the sliders end.
  int largestSize = 0;
};

SampleChoice chooseSample(const Job& job, const Attempt& attempt);
Preview previewOf(const Attempt& attempt, const SampleChoice& sample);

/// Gives the user sliders and fields for all that the function takes.
Controls settleControls(Job& job, const Attempt& attempt, const SampleChoice& sample,
                        const Preview& preview, const std::vector<SizeMacro>& macros);

} // namespace passwalk::vectorize
